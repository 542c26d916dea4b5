import { Literal } from "../../scan/literal.ts";
import { Byte, isDigit, isLetter, type Slice } from "../../scan/slice.ts";
import type { KnownEvent } from "./fields.ts";
import { closingQuote, type Span } from "./header.ts";

/** What stands around a key: ` key=`, or `, key: ` in the pretty form. */
interface Punctuation {
  before: Literal;
  after: Literal;
  around(key: string): Literal;
}

function punctuation(before: string, after: string): Punctuation {
  const made = new Map<string, Literal>();
  return {
    before: new Literal(before),
    after: new Literal(after),
    around: (key) => made.get(key) ?? (made.set(key, new Literal(before + key + after)).get(key) as Literal),
  };
}

export const PLAIN = punctuation(" ", "=");
export const PRETTY = punctuation(", ", ": ");

export interface Pair {
  key: string;
  value: Span;
}

export interface Body {
  messageEnd: number;
  pairs: Pair[];
}

function keyEnd(bytes: Uint8Array, start: number): number {
  let at = start;
  while (
    isLetter(bytes[at]) ||
    bytes[at] === Byte.Underscore ||
    (at > start && (isDigit(bytes[at]) || bytes[at] === Byte.Dot))
  )
    at++;
  return at;
}

/** Splits a message from the fields after it. */
export class BodySplitter {
  readonly #record: Slice;
  readonly #end: number;
  readonly #marks: Punctuation;
  /** Where colour codes show which words are keys, only those count. */
  readonly #trueKeys: ReadonlySet<string> | undefined;

  constructor(record: Slice, end: number, marks: Punctuation, trueKeys?: ReadonlySet<string>) {
    this.#record = record;
    this.#end = end;
    this.#marks = marks;
    this.#trueKeys = trueKeys;
  }

  split(start: number, event: KnownEvent | undefined): Body {
    const { before, after } = this.#marks;
    const declared = event?.keys.split(" ").filter(Boolean) ?? [];
    // An event may have no message, and then begins with its first key.
    const firstKey = !event && this.#isKey(start) ? start - before.length : undefined;
    const messageEnd = event?.hasText ? this.#endOfFreeText(start, declared) : (firstKey ?? this.#nextKey(start));
    const pairs: Pair[] = [];
    for (let at = messageEnd; at < this.#end; ) {
      const end = keyEnd(this.#record.bytes, at + before.length);
      const key = this.#record.text(at + before.length, end);
      const valueStart = end + after.length;
      const free = declared.indexOf(`${key}%`);
      at = free < 0 ? this.#nextKey(valueStart) : this.#endOfFreeText(valueStart, declared.slice(free + 1));
      pairs.push({ key, value: [valueStart, at] });
    }
    return { messageEnd: Math.max(start, messageEnd), pairs };
  }

  #isKey(start: number): boolean {
    const end = keyEnd(this.#record.bytes, start);
    if (end === start || end + this.#marks.after.length > this.#end) return false;
    return (
      this.#marks.after.standsAt(this.#record.view, end) && (this.#trueKeys?.has(this.#record.text(start, end)) ?? true)
    );
  }

  #nextKey(from: number): number {
    const { bytes, view } = this.#record;
    const { before } = this.#marks;
    let depth = 0;
    for (let at = from; at < this.#end; at++) {
      const byte = bytes[at];
      if (byte === Byte.Backslash) at++;
      else if (byte === Byte.Quote) at = closingQuote(this.#record, at);
      // The fields of a struct are printed just like those of a pretty event.
      else if (byte === Byte.OpenBrace && bytes[at + 1] === Byte.Space && this.#marks === PRETTY) depth++;
      else if (byte === Byte.CloseBrace && depth > 0) depth--;
      else if (depth === 0 && byte <= Byte.Comma && before.standsAt(view, at) && this.#isKey(at + before.length))
        return at;
    }
    return this.#end;
  }

  /** Free text may quote a key, so it runs to the last mention of the key that comes next. */
  #endOfFreeText(from: number, laterKeys: string[]): number {
    for (const key of laterKeys) {
      const literal = this.#marks.around(key.replace("%", ""));
      for (let at = this.#end - literal.length; at >= from; at--)
        if (literal.standsAt(this.#record.view, at)) return at;
    }
    return this.#end;
  }
}
