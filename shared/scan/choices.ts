import { encodeText } from "../model/text.ts";
import { Literal } from "./literal.ts";
import { Byte, isLetter, type Slice } from "./slice.ts";

interface Choice {
  literal: Literal;
  position: number;
}

/** Finds which of a fixed list of phrases a text begins with. The longest wins, and it must end with its word. */
export class Choices {
  readonly #byFirstByte: Choice[][] = Array.from({ length: 256 }, () => []);

  constructor(phrases: readonly string[]) {
    for (const [position, text] of phrases.entries()) {
      this.#byFirstByte[encodeText(text)[0]].push({ literal: new Literal(text), position });
    }
    for (const choices of this.#byFirstByte) choices.sort((a, b) => b.literal.length - a.literal.length);
  }

  /** The position in the list, or -1. */
  at({ bytes, view }: Slice, start: number): number {
    const choices = this.#byFirstByte[bytes[start]];
    for (let next = 0; next < choices.length; next++) {
      const { literal, position } = choices[next];
      if (!literal.standsAt(view, start)) continue;
      const after = bytes[start + literal.length];
      if (!isLetter(after) && after !== Byte.Underscore) return position;
    }
    return -1;
  }
}
