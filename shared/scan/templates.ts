import { type Captures, CLOCKS, MAX_SHAPE_VALUES, placeOf } from "./captures.ts";
import { hasCutEscape } from "./clean.ts";
import { INVALID, nextStringStop, skipContainer, skipNumber, skipStringRest } from "./json-values.ts";
import { Hole, isBoolean, type Piece } from "./pieces.ts";
import { Branch, type Ending, endOfRepeat, LOOKAHEAD, makeRoom } from "./shape-tree.ts";
import { Byte, isDigit, Slice, WORKBENCH } from "./slice.ts";

export const NO_MATCH = -1;
const { bytes, view } = WORKBENCH;

/** The position after a `Hole.Word` or `Hole.Phrase`, or INVALID. */
export function skipWord(slice: Slice, start: number, isPhrase = false): number {
  const { bytes, view } = slice;
  let isQuoted = false;
  for (let at = start; ; ) {
    const word = view.getInt32(at, true);
    // Marks the bytes up to the comma, and the backslash.
    const stops = ((word - 0x2d2d2d2d) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
    if (stops === 0) {
      at += 4;
      continue;
    }
    at += (31 - Math.clz32(stops & -stops)) >> 3;
    const byte = bytes[at];
    const isGap = byte === Byte.Space || byte === Byte.Comma;
    if (isGap ? !(isQuoted && isPhrase) : byte < Byte.Space || byte === Byte.Backslash)
      return isQuoted || at === start || isBoolean(slice, start, at) ? INVALID : at;
    if (byte === Byte.Quote) isQuoted = !isQuoted;
    at++;
  }
}

/** Most JSON numbers are short and whole. For those: eight times the value, plus the length. Else INVALID. */
function shortNumberAt(start: number): number {
  let value = 0;
  let at = start;
  let byte = bytes[at];
  for (; isDigit(byte) && at - start < 7; byte = bytes[++at]) value = value * 10 + (byte & 15);
  const isWhole = (byte === Byte.Comma || byte === Byte.CloseBrace) && at > start;
  return isWhole && (bytes[start] !== Byte.Zero || at === start + 1) ? value * 8 + at - start : INVALID;
}

/**
 * The fast path. A program writes a few shapes of line, over and over: the same bytes around different values. Each
 * line that a grammar has read leaves its shape here, and later lines of that shape are read by comparing the fixed
 * bytes and checking the holes. Keys, colour codes, prefixes and line ends all become fixed bytes, at no cost.
 */
export class Templates {
  /** Those of the shape last matched. */
  layout = 0;
  lines = 1;
  readonly #captures: Captures;
  #root = new Branch();
  #epoch = -1;
  /** Parents come before their children. */
  #branches: Branch[] = [];

  constructor(captures: Captures) {
    this.#captures = captures;
  }

  startBatch(): void {
    if (this.#epoch !== makeRoom()) {
      this.#epoch = makeRoom();
      this.#root = new Branch();
      this.#branches = [this.#root];
    }
    for (const branch of this.#branches) branch.startChunk();
  }

  /** Captures the workbench's record at `start` if its shape is known, and returns the position of its last newline. */
  match(start: number): number {
    const captures = this.#captures;
    const { values, times } = captures;
    let count = captures.length;
    let at = start | 0;
    let branch: Branch | undefined = this.#root.child;
    while (branch !== undefined) {
      const back = (at - branch.seenAt) | 0;
      const limit = (at + branch.length + LOOKAHEAD) | 0;
      const repeatEnd = endOfRepeat(at, back, limit);
      // A hole that is repeated, with the byte that ends it, need not be read.
      while (((at + branch.span) | 0) < repeatEnd && ((at - branch.seenAt) | 0) === back) {
        if (branch.slot >= 0) values[count++] = branch.value;
        branch.seenAt = at;
        at = (at + branch.span) | 0;
        branch = branch.child;
        if (branch === undefined) return NO_MATCH;
      }
      // This one last stood in another line, so the comparison says nothing about it.
      if (((at - branch.seenAt) | 0) !== back) continue;
      const from = (at + branch.length) | 0;
      if (from > repeatEnd) {
        if (repeatEnd < limit) branch = branch.nextWith(bytes[repeatEnd], (repeatEnd - at) | 0);
        continue;
      }

      const { hole, slot } = branch;
      let end = from;
      let isEscaped = false;
      let short = INVALID;
      if (hole === Hole.JsonString) {
        end = nextStringStop(view, from);
        isEscaped = bytes[end] !== Byte.Quote;
        if (isEscaped) end = skipStringRest(WORKBENCH, end) - 1;
      } else if (hole === Hole.Time) end = times.skip(WORKBENCH, from);
      else if (hole === Hole.JsonNumber) {
        short = shortNumberAt(from);
        end = short === INVALID ? skipNumber(bytes, from) : from + (short & 7);
      } else if (hole >= Hole.Word) end = skipWord(WORKBENCH, from, hole === Hole.Phrase);
      else if (hole !== Hole.Fixed) end = skipOther(hole, WORKBENCH, from);
      end |= 0;
      if (end < 0) {
        branch = branch.sibling;
        continue;
      }

      branch.seenAt = at;
      if (hole === Hole.Fixed) {
        captures.length = count;
        this.layout = branch.layout || this.#layOut(branch);
        this.lines = branch.lines;
        return end - 1;
      }
      if (hole === Hole.Time) values[count++] = times.time;
      else {
        branch.span = (end - at) | 0;
        if (slot >= 0)
          values[count++] = branch.value =
            short !== INVALID && captures.isNumber(slot)
              ? short >> 3
              : captures.read(slot, WORKBENCH, from, end, isEscaped);
      }
      at = end;
      branch = branch.child;
    }
    return NO_MATCH;
  }

  /** `end` is the last newline, and `positionOf` gives the position on the workbench of a piece's byte. */
  learn(start: number, end: number, grammar: number, pieces: Piece[], positionOf: (at: number) => number): void {
    if (pieces.filter(({ field }) => field).length > MAX_SHAPE_VALUES || hasCutEscape(WORKBENCH, start, end)) return;
    let branch: Branch | undefined = this.#root;
    let at = start;
    for (const { hole, field, start: holeStart, end: holeEnd } of pieces) {
      if (hole === Hole.Fixed) continue;
      const from = positionOf(holeStart);
      const to = hole === Hole.Rest ? bytes.indexOf(Byte.Newline, from) : from + holeEnd - holeStart;
      if (hole !== Hole.Rest && to > from && positionOf(holeEnd - 1) !== to - 1) return;
      // Its escapes are decoded with its quotes, so no colour code may stand between.
      if (hole === Hole.JsonString && (bytes[from - 1] !== Byte.Quote || bytes[to] !== Byte.Quote)) return;
      const isTime = field?.type === "time" && this.#captures.times.skip(WORKBENCH, from) === to;
      branch = this.#branch(branch, at, from, isTime ? Hole.Time : hole, field?.slot ?? -1);
      if (branch === undefined) return;
      at = to;
    }
    branch = this.#branch(branch, at, end + 1, Hole.Fixed, -1);
    if (branch === undefined || branch.ending) return;
    const fixed = pieces.filter(({ hole, field }) => hole === Hole.Fixed && field).map(keep);
    const places = pieces.flatMap((piece) =>
      piece.hole !== Hole.Fixed && piece.field ? [placeOf(piece, piece.field)] : [],
    );
    branch.lines = bytes.subarray(start, end + 1).filter((byte) => byte === Byte.Newline).length;
    branch.ending = { grammar, places, fixed };
  }

  #branch(parent: Branch, start: number, end: number, hole: Hole, slot: number): Branch | undefined {
    const known = parent.findChild(start, end, hole, slot);
    const added = known ? undefined : parent.addChild(start, end, hole, slot);
    if (added) this.#branches.push(added);
    return known ?? added;
  }

  #layOut(last: Branch): number {
    const { grammar, places, fixed } = last.ending as Ending;
    last.layout = this.#captures.addLayout(grammar, places, fixed);
    return last.layout;
  }
}

function skipOther(hole: number, chunk: Slice, at: number): number {
  if (hole === Hole.Rest) return chunk.bytes.indexOf(Byte.Newline, at);
  if (hole === Hole.Clock) return Number.isNaN(CLOCKS.readClock(chunk, at)) ? INVALID : CLOCKS.end;
  const isOfItsKind =
    hole === Hole.JsonContainer || (hole === Hole.JsonList) === (chunk.bytes[at] === Byte.OpenBracket);
  return isOfItsKind ? skipContainer(chunk, at, 0) : INVALID;
}

/** A copy that outlives its chunk, with the quotes that decoding escapes needs. */
function keep(original: Piece): Piece {
  const slice = Slice.of(`"${original.slice.text(original.start, original.end)}"`);
  return { ...original, slice, start: 1, end: slice.end - 1 };
}
