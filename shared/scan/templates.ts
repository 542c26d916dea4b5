import { type Captures, MAX_SHAPE_VALUES, placeOf } from "./captures.ts";
import { INVALID, nextStringStop, skipContainer, skipNumber, skipStringRest } from "./json-values.ts";
import { Hole, isBoolean, type Piece } from "./pieces.ts";
import { Byte, Slice } from "./slice.ts";

// The shapes form a tree of branches: fixed bytes, then a hole. It is the hottest data in the program, so it lies in
// one array of integers, where a branch is the position of these entries. Position 0 stands for none.
const SIBLING = 0;
/** Negative where the line ends. */
const CHILD = 1;
const LENGTH = 2;
/** Where the fixed bytes are in `#words`, as doubles: the widest thing that a script can compare. */
const WORDS = 3;
const HOLE = 4;
/** The slot of the field that the hole fills, or -1. After the last fixed bytes of a line, the position of its ending. */
const SLOT = 5;
const BRANCH_SIZE = 6;
const ROOT = 0;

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

// Lines past these limits take the slow way, to the same result.
const MAX_BRANCHES = 20_000;
const MAX_WORDS = 100_000;
const MAX_SIBLINGS = 100;

export const NO_MATCH = -1;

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
  readonly #tree = new Int32Array(MAX_BRANCHES * BRANCH_SIZE);
  readonly #words = new Float64Array(MAX_WORDS);
  readonly #endings: Ending[] = [];
  /** Each branch by its parent, hole and fixed bytes. */
  readonly #known = new Map<string, number>();
  #wordCount = 0;
  #detours = 0;

  constructor(captures: Captures) {
    this.#captures = captures;
  }

  /** Captures the line at `start` if its shape is known, and returns the position of its newline. A miss may leave values behind. */
  match(chunk: Slice, start: number): number {
    const { bytes, view } = chunk;
    const tree = this.#tree;
    const words = this.#words;
    const captures = this.#captures;
    let at = start;
    let parent = ROOT;
    let before = 0;
    for (let branch = tree[ROOT + CHILD]; branch !== 0; ) {
      const from = at + tree[branch + LENGTH];
      let word = tree[branch + WORDS];
      let isSame = true;
      if (from - at >= 8) {
        let next = at;
        while (next < from - 8 && view.getFloat64(next, true) === words[word]) {
          next += 8;
          word++;
        }
        isSame = next >= from - 8 && view.getFloat64(from - 8, true) === words[word];
      } else for (let next = at; next < from && isSame; next++) isSame = bytes[next] === words[word++];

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
      if (before !== 0 && (++this.#detours & 63) === 0) this.#promote(parent, before, branch);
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

  /** `end` is the line's newline, and `positionOf` gives the position in `chunk` of a piece's byte. */
  learn(
    chunk: Slice,
    start: number,
    end: number,
    grammar: number,
    pieces: Piece[],
    positionOf: (at: number) => number,
  ): void {
    if (pieces.filter(({ field }) => field).length > MAX_SHAPE_VALUES) return;
    let branch: number | undefined = ROOT;
    let at = start;
    for (const { hole, field, start: holeStart, end: holeEnd } of pieces) {
      if (hole === Hole.Fixed) continue;
      const from = positionOf(holeStart);
      const to = hole === Hole.Rest ? end : from + holeEnd - holeStart;
      if (hole !== Hole.Rest && to > from && positionOf(holeEnd - 1) !== to - 1) return;
      branch = this.#branch(branch, chunk, at, from, hole, field?.slot ?? -1);
      if (branch === undefined) return;
      at = to;
    }
    branch = this.#branch(branch, chunk, at, end + 1, Hole.Fixed, -1);
    if (branch === undefined || this.#tree[branch + CHILD] < 0) return;
    const fixed = pieces.filter(({ hole, field }) => hole === Hole.Fixed && field).map(keep);
    this.#tree[branch + CHILD] = -1;
    const places = pieces.flatMap((piece) =>
      piece.hole !== Hole.Fixed && piece.field ? [placeOf(piece, piece.field)] : [],
    );
    this.#tree[branch + SLOT] = this.#endings.push({ grammar, places, fixed, layout: 0, batch: -1 }) - 1;
  }

  #branch(parent: number, chunk: Slice, start: number, end: number, hole: Hole, slot: number): number | undefined {
    const tree = this.#tree;
    const length = end - start;
    if (this.#wordCount + length > MAX_WORDS) return undefined;
    const key = `${parent} ${hole} ${slot} ${chunk.text(start, end)}`;
    if (this.#known.has(key)) return this.#known.get(key);
    let link = parent + CHILD;
    for (let siblings = 0; tree[link] !== 0; link = tree[link] + SIBLING)
      if (++siblings === MAX_SIBLINGS) return undefined;
    const branch = (this.#known.size + 1) * BRANCH_SIZE;
    if (branch === tree.length) return undefined;
    this.#known.set(key, branch);
    tree[link] = branch;
    tree.set([0, 0, length, this.#wordCount, hole, slot], branch);
    for (let at = start; at < end; at += length < 8 ? 1 : 8) {
      this.#words[this.#wordCount++] =
        length < 8 ? chunk.bytes[at] : chunk.view.getFloat64(Math.min(at, end - 8), true);
    }
    return branch;
  }

  #promote(parent: number, before: number, branch: number): void {
    const tree = this.#tree;
    tree[before + SIBLING] = tree[branch + SIBLING];
    tree[branch + SIBLING] = tree[parent + CHILD];
    tree[parent + CHILD] = branch;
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
