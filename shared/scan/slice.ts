import { decodeText, encodeText } from "../model/text.ts";

export const Byte = {
  Tab: 0x09,
  Newline: 0x0a,
  Return: 0x0d,
  Escape: 0x1b,
  Space: 0x20,
  Quote: 0x22,
  Apostrophe: 0x27,
  OpenParen: 0x28,
  Plus: 0x2b,
  Comma: 0x2c,
  Minus: 0x2d,
  Dot: 0x2e,
  Slash: 0x2f,
  Zero: 0x30,
  Colon: 0x3a,
  Equals: 0x3d,
  Greater: 0x3e,
  OpenBracket: 0x5b,
  Backslash: 0x5c,
  CloseBracket: 0x5d,
  Underscore: 0x5f,
  OpenBrace: 0x7b,
  CloseBrace: 0x7d,
} as const;

/** Readers take several bytes at a time, so a buffer needs this much room after its last byte. */
export const PADDING = 32;

/** A line or a record within a buffer. A line break always stands at `end`, which spares readers a bounds check. */
export class Slice {
  // Declared only, so that each is written once and V8 takes it for a constant.
  declare readonly bytes: Uint8Array;
  declare readonly view: DataView;
  start = 0;
  end = 0;

  constructor(bytes: Uint8Array) {
    // Never a Node Buffer: readers that meet one class of array compile to much faster code.
    this.bytes = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  static of(text: string): Slice {
    const slice = new Slice(encodeText(text + "\n".repeat(PADDING)));
    slice.end = slice.bytes.length - PADDING;
    return slice;
  }

  text(start: number = this.start, end: number = this.end): string {
    return decodeText(this.bytes.subarray(start, end));
  }

  /** For matching a pattern against how a line begins, however long the line is. */
  head(length = 400): string {
    return this.text(this.start, Math.min(this.end, this.start + length));
  }
}

/** Some processors copy five times slower to an address just past a page's start, where large buffers begin. */
const ALIGNMENT_SHIFT = 48;
export const WORKBENCH_BYTES = 4 << 20;
/** Room after those, for what they are compared with. */
export const SHELF_BYTES = 2 << 20;

/**
 * Where a thread puts the bytes that it works on. An array that is a constant needs no check of its class and no look at
 * its length or address, which is a third of what the scan would otherwise do.
 */
export const WORKBENCH = new Slice(
  new Uint8Array(ALIGNMENT_SHIFT + WORKBENCH_BYTES + PADDING + SHELF_BYTES).subarray(ALIGNMENT_SHIFT),
);

export function isDigit(byte: number): boolean {
  return (byte - Byte.Zero) >>> 0 < 10;
}

export function isLetter(byte: number): boolean {
  return ((byte | 0x20) - 0x61) >>> 0 < 26;
}

export function skipBlanks(bytes: Uint8Array, from: number): number {
  let at = from;
  for (let byte = bytes[at]; byte === Byte.Space || byte === Byte.Tab || byte === Byte.Return; ) byte = bytes[++at];
  return at;
}
