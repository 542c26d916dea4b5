import { HashIndex } from "../model/hash-index.ts";
import { Slice } from "./slice.ts";

/** Longer values are cut: a symbol is a name or an id. */
const MAX_SYMBOL_LENGTH = 1024;

/** 52 bits, so that the millions of ids in a large log do not collide. */
export function hashBytes(view: DataView, start: number, end: number): number {
  let low = end - start;
  let high = 0x9747b28c | 0;
  let at = start;
  for (; at < end - 4; at += 4) {
    const word = view.getInt32(at, true);
    low = Math.imul(low ^ word, 0x85ebca6b) ^ (low >>> 15);
    high = Math.imul(high ^ word, 0xc2b2ae35) ^ (high >>> 13);
  }
  const last = at < end ? view.getInt32(at, true) << ((at + 4 - end) * 8) : 0;
  low = Math.imul(low ^ (last >>> 16) ^ (low >>> 16), 0x85ebca6b) + last;
  high = Math.imul(high ^ (last >>> 11) ^ (high >>> 16), 0xc2b2ae35) ^ last;
  return ((high ^ (high >>> 12)) & 0xfffff) * 0x1_0000_0000 + ((low ^ (low >>> 16)) >>> 0);
}

/** What a `hash` field with this text gives. */
export function hashText(text: string): number {
  const { view, end } = Slice.of(text);
  return hashBytes(view, 0, end);
}

/** The word that is cut goes too, since masking might not know the beginning of a secret. */
function shortened(text: string): string {
  return text.length > MAX_SYMBOL_LENGTH ? text.slice(0, MAX_SYMBOL_LENGTH).replace(/\S{1,500}$/, "") : text;
}

/** Numbers the distinct byte strings of one batch, and decodes each only once. */
export class Interner {
  texts: string[] = [];
  /** One more than the position in `texts`. */
  readonly #ids = new HashIndex();

  reset(): void {
    this.texts = [];
    this.#ids.clear();
  }

  /** `hash` is that of the bytes, and `isJson` says that the bytes are the inside of a JSON string with escapes. */
  idOf(hash: number, slice: Slice, start: number, end: number, isJson: boolean): number {
    return (this.#ids.get(hash) || this.#add(hash, slice, start, end, isJson)) - 1;
  }

  #add(hash: number, slice: Slice, start: number, end: number, isJson: boolean): number {
    const text: string = isJson ? JSON.parse(slice.text(start - 1, end + 1)) : slice.text(start, end);
    this.#ids.set(hash, this.texts.push(shortened(text)));
    return this.texts.length;
  }
}
