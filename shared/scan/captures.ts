import { Choices } from "./choices.ts";
import { type Field, MAX_FIELDS } from "./fields.ts";
import { hashBytes, type Interner } from "./interner.ts";
import type { Piece } from "./pieces.ts";
import { Byte, isDigit, Slice } from "./slice.ts";
import { TimeReader, timeFromEpoch } from "./time.ts";

function readNumber(slice: Slice, start: number, end: number): number {
  const { bytes } = slice;
  let value = 0;
  let at = start;
  for (; at < end && isDigit(bytes[at]); at++) value = value * 10 + bytes[at] - Byte.Zero;
  if (at === end && at - start < 16) return at === start ? Number.NaN : value;
  if (bytes[at] === Byte.Dot && at > start && end - start < 16) {
    let scale = 1;
    for (at++; at < end && isDigit(bytes[at]); at++, scale *= 10) value = value * 10 + bytes[at] - Byte.Zero;
    // Both numbers are exact, so their quotient is the double nearest to the text.
    if (at === end) return value / scale;
  }
  return isDigit(bytes[start]) || bytes[start] === Byte.Minus ? Number(slice.text(start, end)) : Number.NaN;
}

function readFlag({ view }: Slice, start: number, end: number): number {
  const lowerCase = view.getInt32(start) | 0x20202020;
  if (lowerCase === 0x74727565 && end - start === 4) return 1;
  return lowerCase === 0x66616c73 && end - start === 5 ? 0 : Number.NaN;
}

/** The declared fields of the record being scanned, each as one number. Reused for every record. */
export class Captures {
  /** Bit `slot` is set for each field that has a value. */
  present = 0;
  readonly values = new Float64Array(MAX_FIELDS);
  readonly symbols: Interner;
  readonly #times = new TimeReader();
  readonly #choices: Choices[];

  constructor(fields: readonly Field[], symbols: Interner) {
    this.symbols = symbols;
    this.#choices = fields.map(({ choices = [] }) => new Choices(choices));
  }

  set({ slot }: Field, value: number): void {
    if (Number.isNaN(value)) return;
    this.values[slot] = value;
    this.present |= 1 << slot;
  }

  /** Takes a field's value from its text, which is given without quotes. */
  take(field: Field, slice: Slice, start: number, end: number): void {
    switch (field.type) {
      case "symbol":
      case "tag":
        this.set(field, this.symbols.idOf(slice, start, end, false));
        break;
      case "hash":
        this.set(field, hashBytes(slice.view, start, end));
        break;
      case "number":
        this.set(field, readNumber(slice, start, end));
        break;
      case "flag":
        this.set(field, readFlag(slice, start, end));
        break;
      case "time":
        this.set(field, this.#times.read(slice, start) || timeFromEpoch(readNumber(slice, start, end)));
        break;
      case "choice": {
        const choice = this.#choices[field.slot].at(slice, start);
        if (choice >= 0) this.set(field, choice);
      }
    }
  }

  /** The same, from the inside of a JSON string that has escapes. */
  takeEscaped(field: Field, slice: Slice, start: number, end: number): void {
    if (field.type === "symbol" || field.type === "tag") this.set(field, this.symbols.idOf(slice, start, end, true));
    else {
      const text = Slice.of(JSON.parse(slice.text(start - 1, end + 1)));
      this.take(field, text, text.start, text.end);
    }
  }

  takeAll(pieces: readonly Piece[]): void {
    this.present = 0;
    for (const { field, slice, start, end, isEscaped } of pieces) {
      if (field && isEscaped) this.takeEscaped(field, slice, start, end);
      else if (field) this.take(field, slice, start, end);
    }
  }
}
