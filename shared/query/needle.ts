import { encodeText } from "../model/text.ts";
import { Byte, type Slice } from "../scan/slice.ts";

/** What logs are mostly made of, commonest first. */
const COMMON = ' "et:ao,sinrl_0c=d12m-u3456789pfhgb.yTvkwx';

function rarityOf(byte: number): number {
  const rank = COMMON.indexOf(String.fromCharCode(byte));
  return byte >= 0xc0 ? COMMON.length / 2 : rank < 0 ? COMMON.length : rank;
}

function zeroBytes(word: number): number {
  return (word - 0x01010101) & ~word & 0x80808080;
}

/** Shorter strides are no faster than looking at every byte. */
const MIN_STRIDE = 5;

/** The same for four ASCII bytes in any case. */
function bucketOf(word: number): number {
  return Math.imul(word | 0x20202020, 0x9e3779b1) >>> 19;
}

/**
 * Finds a text in UTF-8 bytes whatever its case. It looks four bytes at a time for the text's rarest pair of
 * neighbours, and compares the rest only there. A long text lets it stride instead, since any place where that stands
 * has four of its bytes under one of the strides. Beyond ASCII it may also find look-alikes.
 */
export class Needle {
  readonly #lower: Uint8Array;
  readonly #upper: Uint8Array;
  /** Where that pair starts in the text. */
  readonly #anchor: number;
  /** For each of the two, in every byte of a word: the bits in which its cases differ, and its value with those set. */
  readonly #pair: Int32Array;
  /** For a long ASCII text: 1 for the bucket of each run of four of its bytes. */
  readonly #buckets: Uint8Array | undefined;

  constructor(lowerCase: string) {
    const sameSize = (character: string): string => {
      const upper = character.toUpperCase();
      return encodeText(upper).length === encodeText(character).length ? upper : character;
    };
    const lower = encodeText(lowerCase);
    const upper = encodeText([...lowerCase].map(sameSize).join(""));
    const rarities = Array.from(lower.subarray(1), (second, at) => rarityOf(lower[at]) + rarityOf(second));
    const anchor = Math.max(0, rarities.indexOf(Math.max(...rarities)));
    // A text of one byte has no second, so anything will do there.
    const caseBits = (at: number): number => (at < lower.length ? lower[at] ^ upper[at] : 0xff);
    if (lower.length === lowerCase.length && lower.length - 3 >= MIN_STRIDE) {
      this.#buckets = new Uint8Array(1 << 13);
      const view = new DataView(lower.buffer, lower.byteOffset);
      for (let at = 0; at + 4 <= lower.length; at++) this.#buckets[bucketOf(view.getInt32(at, true))] = 1;
    }
    this.#lower = lower;
    this.#upper = upper;
    this.#anchor = anchor;
    this.#pair = Int32Array.from(
      [anchor, anchor + 1].flatMap((at) => [caseBits(at), lower[at] | caseBits(at)]),
      (byte) => Math.imul(byte, 0x01010101),
    );
  }

  /** Where it first stands between the two positions, or -1. */
  indexIn(slice: Slice, start: number, end: number): number {
    if (this.#buckets) return this.#stride(slice, start, end, this.#buckets);
    const anchor = this.#anchor;
    const limit = end - this.#lower.length + anchor + 1;
    for (
      let at = this.#nextPair(slice, start + anchor, limit, false);
      at >= 0;
      at = this.#nextPair(slice, at + 1, limit, false)
    ) {
      if (this.#standsAt(slice, at - anchor)) return at - anchor;
    }
    return -1;
  }

  /** The first place where it could stand if colour codes, which may come between any two letters, were taken out. */
  hintIn(slice: Slice, start: number, end: number): number {
    return this.#nextPair(slice, start, end, true);
  }

  #standsAt({ bytes }: Slice, from: number): boolean {
    const lower = this.#lower;
    const upper = this.#upper;
    let same = 0;
    while (same < lower.length && (bytes[from + same] === lower[same] || bytes[from + same] === upper[same])) same++;
    return same === lower.length;
  }

  #stride(slice: Slice, start: number, end: number, buckets: Uint8Array): number {
    const { view } = slice;
    const stride = this.#lower.length - 3;
    for (let at = start + stride - 1; at + 4 <= end; at += stride) {
      if (buckets[bucketOf(view.getInt32(at, true))] === 0) continue;
      for (let from = at - stride + 1; from <= at && from + stride + 3 <= end; from++)
        if (this.#standsAt(slice, from)) return from;
    }
    return -1;
  }

  #nextPair({ view }: Slice, start: number, end: number, allowsEscape: boolean): number {
    const firstBits = this.#pair[0];
    const first = this.#pair[1];
    const secondBits = this.#pair[2];
    const second = this.#pair[3];
    for (let at = start; at < end; at += 4) {
      const next = view.getInt32(at + 1, true);
      const differences = (view.getInt32(at, true) | firstBits) ^ first;
      let hits = zeroBytes(differences | ((next | secondBits) ^ second));
      if (allowsEscape) hits |= zeroBytes(differences | (next ^ (Byte.Escape * 0x01010101)));
      if (hits === 0) continue;
      const hit = at + ((31 - Math.clz32(hits & -hits)) >> 3);
      return hit < end ? hit : -1;
    }
    return -1;
  }
}
