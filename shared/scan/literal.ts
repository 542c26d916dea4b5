import { encodeText } from "../model/text.ts";

/** Bytes within one line, prepared for comparing eight at a time. Doubles are the widest thing a script compares. */
export class Literal {
  readonly length: number;
  /** Eight bytes each, the last overlapping the one before it; single bytes if there are fewer than eight in all. */
  readonly #words: number[];

  constructor(content: string | Uint8Array) {
    const bytes = typeof content === "string" ? encodeText(content) : content;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.length = bytes.length;
    const wordAt = (_: unknown, word: number): number => view.getFloat64(Math.min(word * 8, bytes.length - 8), true);
    this.#words = bytes.length < 8 ? [...bytes] : Array.from({ length: Math.ceil(bytes.length / 8) }, wordAt);
  }

  standsAt(view: DataView, start: number): boolean {
    const words = this.#words;
    const last = words.length - 1;
    if (this.length < 8) {
      for (let at = 0; at <= last; at++) if (view.getUint8(start + at) !== words[at]) return false;
      return true;
    }
    for (let word = 0; word < last; word++) if (view.getFloat64(start + word * 8, true) !== words[word]) return false;
    return view.getFloat64(start + this.length - 8, true) === words[last];
  }
}
