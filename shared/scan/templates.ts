import type { Captures } from "./captures.ts";
import type { Field } from "./fields.ts";
import { INVALID, nextStringStop, skipContainer, skipScalar, skipStringRest } from "./json-values.ts";
import { Literal } from "./literal.ts";
import { Hole, type Piece } from "./pieces.ts";
import { Byte, Slice } from "./slice.ts";
import { TimeReader } from "./time.ts";

/** Fixed bytes, then a hole. Lines that begin alike share their first branches. */
interface Branch {
  literal: Literal;
  hole: Hole;
  /** Tells it from its siblings while learning. */
  key: string;
  next: Branch[];
  /** Set where the literal ends the line. */
  template: Template | undefined;
}

interface Template {
  grammar: number;
  /** For each hole, the field it fills. */
  holeFields: (Field | undefined)[];
  fixedPieces: Piece[];
  /** The fixed pieces' values, which hold for one generation of symbols. */
  fixedValues: number[];
  generation: number;
}

// Lines past these limits take the slow way, to the same result.
const MAX_BRANCHES = 20_000;
const MAX_SIBLINGS = 100;
const MAX_HOLES = 100;
const MAX_LITERAL_BYTES = 1000;

export const NO_MATCH = -1;

export function skipWord(bytes: Uint8Array, start: number): number {
  let at = start;
  let isQuoted = false;
  for (let byte = bytes[at]; byte > Byte.Space && byte !== Byte.Comma && byte !== Byte.Backslash; byte = bytes[++at]) {
    if (byte === Byte.Quote) isQuoted = !isQuoted;
  }
  return isQuoted || at === start ? INVALID : at;
}

/**
 * The fast path. A program writes a few shapes of line, over and over: the same bytes around different values. Each
 * line that a grammar has read leaves its shape here, and later lines of that shape are read by comparing the fixed
 * bytes and checking the holes. Keys, colour codes, prefixes and line ends all become fixed bytes, at no cost.
 */
export class Templates {
  /** The grammar of the line last matched. */
  grammar = 0;
  readonly #captures: Captures;
  readonly #roots: Branch[] = [];
  /** Start and end of each hole; the end is negative for a string with escapes. */
  readonly #holes = new Int32Array(MAX_HOLES * 2);
  readonly #times = new TimeReader();
  #branches = 0;
  #detours = 0;

  constructor(captures: Captures) {
    this.#captures = captures;
  }

  /** Captures the line at `start` if its shape is known, and returns the position of its newline. */
  match(chunk: Slice, start: number): number {
    const { bytes, view } = chunk;
    const holes = this.#holes;
    let branches = this.#roots;
    let at = start;
    let filled = 0;
    for (let choice = 0; choice < branches.length; choice++) {
      const branch = branches[choice];
      if (!branch.literal.standsAt(view, at)) continue;
      const holeStart = at + branch.literal.length;
      let end = holeStart;
      let sign = 1;
      if (branch.hole === Hole.JsonString) {
        end = nextStringStop(view, holeStart);
        if (bytes[end] !== Byte.Quote) {
          end = skipStringRest(chunk, end) - 1;
          sign = -1;
        }
      } else if (branch.hole !== Hole.Fixed) end = this.#skipHole(branch.hole, chunk, holeStart);
      if (end < 0) continue;

      // Now and then a branch moves to the front, so that the common ones come to be tried first.
      if (choice > 0 && ++this.#detours % 61 === 0) branches.unshift(...branches.splice(choice, 1));
      if (branch.template) {
        this.#capture(branch.template, chunk);
        return end - 1;
      }
      holes[filled++] = holeStart;
      holes[filled++] = end * sign;
      at = end;
      branches = branch.next;
      choice = -1;
    }
    return NO_MATCH;
  }

  /** `end` is the line's newline, and `placeOf` gives the position in `chunk` of a piece's byte. */
  learn(
    chunk: Slice,
    start: number,
    end: number,
    grammar: number,
    pieces: Piece[],
    placeOf: (at: number) => number,
  ): void {
    const holes = pieces.filter(({ hole }) => hole !== Hole.Fixed);
    if (holes.length > MAX_HOLES) return;
    let branches = this.#roots;
    let at = start;
    for (const { hole, start: holeStart, end: holeEnd } of holes) {
      const from = placeOf(holeStart);
      const to = hole === Hole.Rest ? end : from + holeEnd - holeStart;
      const hasColourInside = hole !== Hole.Rest && to > from && placeOf(holeEnd - 1) !== to - 1;
      const branch = hasColourInside ? undefined : this.#branch(branches, chunk, at, from, hole);
      if (!branch) return;
      branches = branch.next;
      at = to;
    }
    const last = this.#branch(branches, chunk, at, end + 1, Hole.Fixed);
    if (!last) return;
    const fixedPieces = pieces.filter(({ hole, field }) => hole === Hole.Fixed && field).map(keep);
    last.template = {
      grammar,
      holeFields: holes.map(({ field }) => field),
      fixedPieces,
      fixedValues: [],
      generation: -1,
    };
  }

  #branch(siblings: Branch[], chunk: Slice, start: number, end: number, hole: Hole): Branch | undefined {
    if (end - start > MAX_LITERAL_BYTES) return undefined;
    const key = hole + chunk.text(start, end);
    const known = siblings.find((sibling) => sibling.key === key);
    if (known || siblings.length >= MAX_SIBLINGS || this.#branches >= MAX_BRANCHES) return known;
    this.#branches++;
    siblings.push({ literal: new Literal(chunk.bytes.subarray(start, end)), hole, key, next: [], template: undefined });
    return siblings.at(-1);
  }

  #skipHole(hole: Hole, chunk: Slice, at: number): number {
    if (hole === Hole.JsonScalar) return chunk.bytes[at] === 0x6e ? INVALID : skipScalar(chunk, at);
    if (hole === Hole.Word) return skipWord(chunk.bytes, at);
    if (hole === Hole.Rest) return chunk.bytes.indexOf(Byte.Newline, at);
    if (hole === Hole.JsonContainer) return skipContainer(chunk, at, 0);
    return Number.isNaN(this.#times.read(chunk, at)) ? INVALID : this.#times.end;
  }

  #capture(template: Template, chunk: Slice): void {
    const captures = this.#captures;
    const { holeFields, fixedPieces } = template;
    if (template.generation !== captures.symbols.generation) this.#refresh(template);
    this.grammar = template.grammar;
    captures.present = 0;
    for (let fixed = 0; fixed < fixedPieces.length; fixed++) {
      captures.set(fixedPieces[fixed].field as Field, template.fixedValues[fixed]);
    }
    for (let hole = 0; hole < holeFields.length; hole++) {
      const field = holeFields[hole];
      if (field === undefined) continue;
      const end = this.#holes[hole * 2 + 1];
      if (end < 0) captures.takeEscaped(field, chunk, this.#holes[hole * 2], -end);
      else captures.take(field, chunk, this.#holes[hole * 2], end);
    }
  }

  #refresh(template: Template): void {
    const captures = this.#captures;
    template.generation = captures.symbols.generation;
    template.fixedValues = template.fixedPieces.map((fixed) => {
      captures.takeAll([fixed]);
      return captures.present === 0 ? Number.NaN : captures.values[(fixed.field as Field).slot];
    });
  }
}

/** A copy that outlives its chunk, with the quotes that decoding escapes needs. */
function keep(original: Piece): Piece {
  const slice = Slice.of(`"${original.slice.text(original.start, original.end)}"`);
  return { ...original, slice, start: 1, end: slice.end - 1 };
}
