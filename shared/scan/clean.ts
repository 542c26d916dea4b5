import { Byte, PADDING, Slice } from "./slice.ts";

const BELL = 0x07;
const SPARE_BYTES = 1 << 18;

/** The position after the terminal escape at `from`: a colour or cursor code, a title or link, or a lone escape. */
function skipEscape(bytes: Uint8Array, from: number): number {
  let at = from + 2;
  if (bytes[from + 1] === Byte.OpenBracket) {
    while (bytes[at] >= 0x20 && bytes[at] < 0x40) at++;
    return bytes[at] >= 0x40 && bytes[at] < 0x7f ? at + 1 : at;
  }
  if (bytes[from + 1] === Byte.CloseBracket) {
    while (bytes[at] >= 0x20) at++;
    return bytes[at] === BELL ? at + 1 : at;
  }
  if (bytes[from + 1] === Byte.OpenParen && bytes[at] > 0x20) return at + 1;
  return bytes[from + 1] === Byte.Backslash ? at : from + 1;
}

/** Past a byte-order mark, and the zeros left when a file is emptied under a writer that keeps its place. */
export function skipLeadingJunk(bytes: Uint8Array, from: number): number {
  let at = from;
  while (bytes[at] === 0) at++;
  return bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf ? at + 3 : at;
}

/** Takes terminal escapes and the CR of CRLF out of lines, so that grammars meet one spelling only. */
export class Cleaner {
  #copy = new Slice(new Uint8Array(4096));

  /** The result is overwritten by the next call. A line break must stand at `end`. */
  clean({ bytes, view }: Slice, start: number, end: number): Slice {
    // Room for one huge record is not kept.
    const spare = this.#copy.bytes.length - (end - start + PADDING);
    if (spare < 0 || spare > SPARE_BYTES * 4)
      this.#copy = new Slice(new Uint8Array(end - start + Math.min(end - start, SPARE_BYTES) + PADDING));
    const copy = this.#copy;
    let length = 0;
    let at = start;
    while (at < end) {
      // Copies four bytes, then keeps those before the first control byte.
      const word = view.getInt32(at, true);
      copy.view.setInt32(length, word, true);
      const controls = (word - 0x20202020) & ~word & 0x80808080;
      const kept = controls === 0 ? 4 : (31 - Math.clz32(controls & -controls)) >> 3;
      length += kept;
      at += kept;
      if (kept === 4 || at >= end) continue;
      if (bytes[at] === Byte.Escape) at = skipEscape(bytes, at);
      else if (bytes[at++] !== Byte.Return || bytes[at] !== Byte.Newline) length++;
    }
    copy.bytes[length] = Byte.Newline;
    copy.start = 0;
    copy.end = length;
    return copy;
  }
}

/** Gives where a byte of a cleaned record stood before cleaning. It must be asked from left to right. */
export function placesBeforeCleaning({ bytes }: Slice, start: number, end: number): (cleaned: number) => number {
  let at = start;
  let passed = 0;
  return (cleaned) => {
    while (at < end && (passed < cleaned || bytes[at] === Byte.Escape)) {
      if (bytes[at] === Byte.Escape) at = skipEscape(bytes, at);
      else if (bytes[at++] !== Byte.Return || bytes[at] !== Byte.Newline) passed++;
    }
    return at;
  };
}

/** Whether the line has an escape that stops short of its end. Other bytes after it could make it longer. */
export function hasCutEscape({ bytes }: Slice, start: number, end: number): boolean {
  const line = bytes.subarray(start, end);
  for (let at = line.indexOf(Byte.Escape); at >= 0; at = line.indexOf(Byte.Escape, at + 1)) {
    const sequence = bytes.subarray(start + at, skipEscape(bytes, start + at));
    const last = sequence[sequence.length - 1];
    if (sequence.length < 3 || (sequence[1] === Byte.CloseBracket ? last !== BELL : last < 0x40)) return true;
  }
  return false;
}

/** Text without its terminal escapes. */
export function withoutEscapes(text: string): string {
  if (!text.includes("\x1b")) return text;
  const slice = Slice.of(text);
  return new Cleaner().clean(slice, slice.start, slice.end).text();
}
