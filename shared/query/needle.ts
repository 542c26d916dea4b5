import { encodeText } from "../model/text.ts";

/** Finds a text in UTF-8 bytes whatever its case, by Horspool's method. Beyond ASCII it may also find look-alikes. */
export class Needle {
  readonly #lower: Uint8Array;
  readonly #upper: Uint8Array;
  /** How far the search may jump when it sees this byte under the needle's last one. */
  readonly #jumps: Int32Array;

  constructor(lowerCase: string) {
    const sameSize = (character: string): string => {
      const upper = character.toUpperCase();
      return encodeText(upper).length === encodeText(character).length ? upper : character;
    };
    this.#lower = encodeText(lowerCase);
    this.#upper = encodeText([...lowerCase].map(sameSize).join(""));
    const { length } = this.#lower;
    this.#jumps = new Int32Array(256).fill(length);
    for (let at = 0; at < length - 1; at++)
      this.#jumps[this.#lower[at]] = this.#jumps[this.#upper[at]] = length - 1 - at;
  }

  /** Where it first stands between the two positions, or -1. */
  indexIn(bytes: Uint8Array, start: number, end: number): number {
    const lower = this.#lower;
    const upper = this.#upper;
    const jumps = this.#jumps;
    const last = lower.length - 1;
    if (last < 0) return start;
    const lastLower = lower[last];
    const lastUpper = upper[last];
    for (let at = start + last; at < end; ) {
      const byte = bytes[at];
      if (byte === lastLower || byte === lastUpper) {
        let same = 0;
        while (same < last && (bytes[at - last + same] === lower[same] || bytes[at - last + same] === upper[same]))
          same++;
        if (same === last) return at - last;
      }
      at += jumps[byte];
    }
    return -1;
  }
}
