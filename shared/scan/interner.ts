import type { Slice } from "./slice.ts";

/** Longer values are cut: a symbol is a name or an id. */
const MAX_SYMBOL_BYTES = 1024;

/** 52 bits, so that the millions of ids in a large log do not collide. */
export function hashBytes(view: DataView, start: number, end: number): number {
  let low = end - start;
  let high = 0x9747b28c | 0;
  for (let at = start; at < end; at += 4) {
    const left = end - at;
    const word = left >= 4 ? view.getInt32(at, true) : view.getInt32(at, true) & ((1 << (left * 8)) - 1);
    low = Math.imul(low ^ word, 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high ^ word, 0xc2b2ae35);
    high ^= high >>> 13;
  }
  return (high >>> 12) * 0x1_0000_0000 + (low >>> 0);
}

/** Numbers the distinct byte strings of one batch, and decodes each only once. */
export class Interner {
  texts: string[] = [];
  /** Counts the resets, so that a kept id can be told to be stale. */
  generation = 0;
  #hashes = new Float64Array(256);
  /** One more than the position in `texts`; 0 marks a free place. */
  #ids = new Int32Array(256);

  reset(): void {
    this.texts = [];
    this.generation++;
    this.#ids.fill(0);
  }

  /** `isJson` says that the bytes are the inside of a JSON string with escapes. */
  idOf(slice: Slice, start: number, end: number, isJson: boolean): number {
    const hash = hashBytes(slice.view, start, end);
    const place = this.#placeOf(hash);
    if (this.#ids[place] !== 0) return this.#ids[place] - 1;
    const text: string = isJson ? JSON.parse(slice.text(start - 1, end + 1)) : slice.text(start, end);
    this.#hashes[place] = hash;
    this.#ids[place] = this.texts.push(text.slice(0, MAX_SYMBOL_BYTES));
    if (this.texts.length * 2 > this.#ids.length) this.#grow();
    return this.texts.length - 1;
  }

  #placeOf(hash: number): number {
    const mask = this.#ids.length - 1;
    let place = hash & mask;
    while (this.#ids[place] !== 0 && this.#hashes[place] !== hash) place = (place + 1) & mask;
    return place;
  }

  #grow(): void {
    const hashes = this.#hashes;
    const ids = this.#ids;
    this.#hashes = new Float64Array(ids.length * 4);
    this.#ids = new Int32Array(ids.length * 4);
    for (const [old, id] of ids.entries()) {
      if (id === 0) continue;
      const place = this.#placeOf(hashes[old]);
      this.#hashes[place] = hashes[old];
      this.#ids[place] = id;
    }
  }
}
