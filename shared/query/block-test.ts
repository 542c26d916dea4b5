import type { LogFormat } from "../formats/format.ts";
import { Cleaner, withoutEscapes } from "../scan/clean.ts";
import { parseRecord, trimRecord } from "../scan/record.ts";
import { Byte, Slice } from "../scan/slice.ts";
import { SecretHints } from "../secrets/hints.ts";
import { clueOf } from "./clue.ts";
import { Needle } from "./needle.ts";
import { recordTest, spellingsOf } from "./record-test.ts";
import type { Sought } from "./syntax.ts";

/** Records that lie side by side in a buffer. */
interface Block {
  /** Needs `PADDING` after the last record. */
  bytes: Uint8Array;
  /** Where each record starts, and then where the last one ends. */
  bounds: Uint32Array;
  grammars: Uint8Array;
  /** 1 for each record to test. Those that fail become 0. */
  mask: Uint8Array;
}

function keepFound(mask: Uint8Array, found: Uint8Array, grammars: Uint8Array, needsNeedle: boolean[]): void {
  for (let at = 0; at < mask.length; at++) if (needsNeedle[grammars[at]]) mask[at] &= found[at];
}

function hasColour({ bytes, bounds, mask }: Block): boolean {
  return bytes.subarray(bounds[0], bounds[mask.length]).includes(Byte.Escape);
}

/** Tests one term on blocks of records. Searching the bytes first spares nearly all of them being decoded or parsed. */
export class BlockTest {
  readonly #format: LogFormat;
  readonly #matches: ReturnType<typeof recordTest>;
  readonly #needles: Needle[];
  readonly #hints: SecretHints | undefined;
  /** Whether finding a needle settles it. */
  readonly #isExact: boolean;
  /** By a record's grammar: whether it must hold a needle to match. */
  readonly #needsNeedle: boolean[];
  readonly #cleaner = new Cleaner();

  constructor(term: Sought, format: LogFormat) {
    this.#format = format;
    this.#matches = recordTest(term, format.payloadKey);
    const impliedKeys = format.grammars.flatMap((grammar) => grammar.impliedKeys ?? []);
    const clue = term.type === "field" ? clueOf(term, impliedKeys) : undefined;
    // The lower case of a Turkish İ is two characters, which its bytes cannot be sought as.
    const isSeekable = term.type === "text" && !/İ|i\u0307/.test(term.text);
    const texts = isSeekable ? spellingsOf(term.text) : clue ? [clue] : [];
    this.#needles = texts.filter(Boolean).map((text) => new Needle(text));
    if (term.type === "leak") this.#hints = new SecretHints(term.phrases);
    this.#isExact = term.type === "text" && /^[ -~]*$/.test(term.text);
    this.#needsNeedle = [undefined, ...format.grammars].map(
      (grammar) => term.type === "text" || grammar?.impliedKeys !== undefined,
    );
  }

  run(block: Block): void {
    const chunk = new Slice(block.bytes);
    if (this.#needles.length > 0) this.#sieveByNeedles(chunk, block);
    if (this.#hints) this.#sieveByHints(this.#hints, chunk, block);
    if (!this.#isExact) this.#sieveByText(chunk, block);
  }

  #sieveByNeedles(chunk: Slice, block: Block): void {
    const { bounds, grammars, mask } = block;
    const hasEscapes = hasColour(block);
    const found = new Uint8Array(mask.length);
    for (const needle of this.#needles) this.#find(needle, chunk, bounds, mask, hasEscapes, found);
    keepFound(mask, found, grammars, this.#needsNeedle);
  }

  #sieveByHints(hints: SecretHints, chunk: Slice, block: Block): void {
    const { bounds, mask } = block;
    const hasEscapes = hasColour(block);
    for (let at = 0; at < mask.length; at++) {
      if (mask[at] === 0) continue;
      // A colour code may stand in the middle of a hint, as grep leaves it.
      const plain = hasEscapes ? this.#withoutColour(chunk, bounds[at], bounds[at + 1]) : undefined;
      mask[at] = Number(
        plain ? hints.isIn(plain, plain.start, plain.end) : hints.isIn(chunk, bounds[at], bounds[at + 1]),
      );
    }
  }

  #sieveByText(chunk: Slice, { bounds, grammars, mask }: Block): void {
    let raw = "";
    let grammar = 0;
    const record = {
      text: () => withoutEscapes(raw),
      fields: () => parseRecord(raw, this.#format.grammars[grammar - 1]),
    };
    for (let at = mask.indexOf(1); at >= 0; at = mask.indexOf(1, at + 1)) {
      grammar = grammars[at];
      raw = trimRecord(chunk.text(bounds[at], bounds[at + 1]));
      mask[at] = Number(this.#matches(record));
    }
  }

  #find(
    needle: Needle,
    chunk: Slice,
    bounds: Uint32Array,
    mask: Uint8Array,
    hasEscapes: boolean,
    found: Uint8Array,
  ): void {
    for (let record = 0, stretchEnd = 0; record < mask.length; record++) {
      if (mask[record] === 0) continue;
      // One search covers a whole stretch of wanted records.
      if (stretchEnd <= record)
        for (stretchEnd = record + 1; stretchEnd < mask.length && mask[stretchEnd] === 1; ) stretchEnd++;
      const end = bounds[stretchEnd];
      const hit = hasEscapes ? needle.hintIn(chunk, bounds[record], end) : needle.indexIn(chunk, bounds[record], end);
      if (hit < 0) {
        record = stretchEnd;
        continue;
      }
      while (bounds[record + 1] <= hit) record++;
      if (!hasEscapes || this.#isInColour(needle, chunk, bounds[record], bounds[record + 1])) found[record] = 1;
    }
  }

  #isInColour(needle: Needle, chunk: Slice, start: number, end: number): boolean {
    const text = this.#withoutColour(chunk, start, end);
    return needle.indexIn(text, text.start, text.end) >= 0;
  }

  #withoutColour(chunk: Slice, start: number, end: number): Slice {
    return this.#cleaner.clean(chunk, start, chunk.bytes[end - 1] === Byte.Newline ? end - 1 : end);
  }
}
