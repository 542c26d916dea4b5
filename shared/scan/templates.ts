import { type Captures, MAX_SHAPE_VALUES, placeOf } from "./captures.ts";
import { INVALID, nextStringStop, skipContainer, skipNumber, skipStringRest } from "./json-values.ts";
import { Hole, isBoolean, type Piece } from "./pieces.ts";
import {
  addBranch,
  addRoot,
  CHILD,
  HOLE,
  LENGTH,
  makeRoom,
  promote,
  SIBLING,
  SLOT,
  standsAt,
  tree,
} from "./shape-tree.ts";
import { Byte, Slice, WORKBENCH } from "./slice.ts";

/** What the fixed bytes of a whole line say. */
interface Ending {
  grammar: number;
  /** Where in the layout its holes belong, in order. */
  places: number[];
  fixed: Piece[];
  /** Made anew for each batch. */
  layout: number;
  batch: number;
}

export const NO_MATCH = -1;
const { bytes, view } = WORKBENCH;

/** The position after a `Hole.Word`, or INVALID. */
export function skipWord(slice: Slice, start: number): number {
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
    if (byte <= Byte.Space || byte === Byte.Comma || byte === Byte.Backslash)
      return isQuoted || at === start || isBoolean(slice, start, at) ? INVALID : at;
    if (byte === Byte.Quote) isQuoted = !isQuoted;
    at++;
  }
}

/**
 * The fast path. A program writes a few shapes of line, over and over: the same bytes around different values. Each
 * line that a grammar has read leaves its shape here, and later lines of that shape are read by comparing the fixed
 * bytes and checking the holes. Keys, colour codes, prefixes and line ends all become fixed bytes, at no cost.
 */
export class Templates {
  /** The layout of the line last matched. */
  layout = 0;
  readonly #captures: Captures;
  #root = 0;
  #epoch = -1;
  #endings: Ending[] = [];
  /** Each branch by its parent, hole and fixed bytes. */
  readonly #known = new Map<string, number>();
  #detours = 0;

  constructor(captures: Captures) {
    this.#captures = captures;
  }

  startBatch(): void {
    if (this.#epoch === makeRoom()) return;
    this.#epoch = makeRoom();
    this.#root = addRoot();
    this.#endings = [];
    this.#known.clear();
  }

  /** Captures the workbench's line at `start` if its shape is known, and returns the position of its newline. A miss may leave values behind. */
  match(start: number): number {
    const chunk = WORKBENCH;
    const captures = this.#captures;
    let at = start | 0;
    let parent = this.#root | 0;
    let before = 0;
    for (let branch = tree[parent + CHILD]; branch !== 0; ) {
      const from = (at + tree[branch + LENGTH]) | 0;
      const isSame = standsAt(branch, at, tree[branch + LENGTH]);
      const slot = tree[branch + SLOT];
      let end = INVALID;
      if (isSame) {
        const hole = tree[branch + HOLE];
        if (hole === Hole.JsonString) {
          const stop = nextStringStop(view, from);
          if (bytes[stop] === Byte.Quote) {
            end = stop;
            if (slot >= 0) captures.take(slot, chunk, from, end);
          } else end = this.#takeEscaped(chunk, from, slot);
        } else if (hole === Hole.Fixed) end = from;
        else if (hole === Hole.Time) {
          const time = captures.times.read(chunk, from);
          if (time >= 0) {
            end = captures.times.end;
            captures.add(time);
          }
        } else {
          end = hole === Hole.Word ? skipWord(chunk, from) : skipOther(hole, chunk, from);
          if (slot >= 0 && end >= 0) captures.take(slot, chunk, from, end);
        }
      }
      if (end < 0) {
        before = branch;
        branch = tree[branch + SIBLING];
        continue;
      }

      // Now and then a branch moves to the front, so that the common ones come to be tried first.
      if (before !== 0 && (this.#detours++ & 63) === 0) promote(parent, before, branch);
      if (tree[branch + CHILD] < 0) {
        this.#finish(this.#endings[slot]);
        return end - 1;
      }
      at = end;
      parent = branch;
      before = 0;
      branch = tree[branch + CHILD];
    }
    return NO_MATCH;
  }

  /** `end` is the line's newline, and `positionOf` gives the position on the workbench of a piece's byte. */
  learn(start: number, end: number, grammar: number, pieces: Piece[], positionOf: (at: number) => number): void {
    if (pieces.filter(({ field }) => field).length > MAX_SHAPE_VALUES) return;
    let branch: number | undefined = this.#root;
    let at = start;
    for (const { hole, field, start: holeStart, end: holeEnd } of pieces) {
      if (hole === Hole.Fixed) continue;
      const from = positionOf(holeStart);
      const to = hole === Hole.Rest ? end : from + holeEnd - holeStart;
      if (hole !== Hole.Rest && to > from && positionOf(holeEnd - 1) !== to - 1) return;
      branch = this.#branch(branch, at, from, hole, field?.slot ?? -1);
      if (branch === undefined) return;
      at = to;
    }
    branch = this.#branch(branch, at, end + 1, Hole.Fixed, -1);
    if (branch === undefined || tree[branch + CHILD] < 0) return;
    const fixed = pieces.filter(({ hole, field }) => hole === Hole.Fixed && field).map(keep);
    tree[branch + CHILD] = -1;
    const places = pieces.flatMap((piece) =>
      piece.hole !== Hole.Fixed && piece.field ? [placeOf(piece, piece.field)] : [],
    );
    tree[branch + SLOT] = this.#endings.push({ grammar, places, fixed, layout: 0, batch: -1 }) - 1;
  }

  #branch(parent: number, start: number, end: number, hole: Hole, slot: number): number | undefined {
    const key = `${parent} ${hole} ${slot} ${WORKBENCH.text(start, end)}`;
    const branch = this.#known.get(key) ?? addBranch(parent, start, end, hole, slot);
    if (branch !== undefined) this.#known.set(key, branch);
    return branch;
  }

  #takeEscaped(chunk: Slice, from: number, slot: number): number {
    const end = skipStringRest(chunk, from) - 1;
    if (slot >= 0 && end >= 0) this.#captures.takeEscaped(slot, chunk, from, end);
    return end;
  }

  #finish(ending: Ending): void {
    const captures = this.#captures;
    if (ending.batch !== captures.batch) {
      ending.batch = captures.batch;
      ending.layout = captures.addLayout(ending.grammar, ending.places, ending.fixed);
    }
    this.layout = ending.layout;
  }
}

function skipOther(hole: number, chunk: Slice, at: number): number {
  if (hole === Hole.JsonNumber) return skipNumber(chunk.bytes, at);
  if (hole === Hole.Rest) return chunk.bytes.indexOf(Byte.Newline, at);
  const isOfItsKind =
    hole === Hole.JsonContainer || (hole === Hole.JsonList) === (chunk.bytes[at] === Byte.OpenBracket);
  return isOfItsKind ? skipContainer(chunk, at, 0) : INVALID;
}

/** A copy that outlives its chunk, with the quotes that decoding escapes needs. */
function keep(original: Piece): Piece {
  const slice = Slice.of(`"${original.slice.text(original.start, original.end)}"`);
  return { ...original, slice, start: 1, end: slice.end - 1 };
}
