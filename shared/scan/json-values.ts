import { MAX_JSON_DEPTH } from "../model/limits.ts";
import { Byte, isDigit, type Slice, skipBlanks } from "./slice.ts";

// Each function checks one JSON value within a line and returns the position after it, or INVALID.

export const INVALID = -1;

/** The first quote, backslash or control byte from here on, found four bytes at a time. */
export function nextStringStop(view: DataView, from: number): number {
  for (let at = from; ; at += 4) {
    const word = view.getInt32(at, true);
    // Flipping bit 1 puts the quote just above the control bytes, so one subtraction borrows on all of them.
    const stops = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
    if (stops !== 0) return at + ((31 - Math.clz32(stops & -stops)) >> 3);
  }
}

const IS_SINGLE_ESCAPE = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number('"\\/bfnrt'.includes(String.fromCharCode(byte))),
);

function isHex(byte: number): boolean {
  return isDigit(byte) || ((byte | 0x20) - 0x61) >>> 0 < 6;
}

/** `from` is any position inside the string that is not within an escape. */
export function skipStringRest({ bytes, view }: Slice, from: number): number {
  for (let at = nextStringStop(view, from); ; at = nextStringStop(view, at)) {
    if (bytes[at] === Byte.Quote) return at + 1;
    if (bytes[at] !== Byte.Backslash) return INVALID;
    if (bytes[at + 1] === 0x75) {
      if (!(isHex(bytes[at + 2]) && isHex(bytes[at + 3]) && isHex(bytes[at + 4]) && isHex(bytes[at + 5])))
        return INVALID;
      at += 6;
    } else if (IS_SINGLE_ESCAPE[bytes[at + 1]] === 1) at += 2;
    else return INVALID;
  }
}

function skipDigits(bytes: Uint8Array, from: number): number {
  let at = from;
  while (isDigit(bytes[at])) at++;
  return at === from ? INVALID : at;
}

/** Python writes these three where JSON has no number. */
function skipNonFinite(bytes: Uint8Array, from: number): number {
  const word = bytes[from] === Byte.Minus ? "-Infinity" : bytes[from] === 0x4e ? "NaN" : "Infinity";
  for (let at = 0; at < word.length; at++) if (bytes[from + at] !== word.charCodeAt(at)) return INVALID;
  return from + word.length;
}

export function skipNumber(bytes: Uint8Array, from: number): number {
  let at = bytes[from] === Byte.Minus ? from + 1 : from;
  at = bytes[at] === Byte.Zero ? at + 1 : skipDigits(bytes, at);
  if (at === INVALID) return skipNonFinite(bytes, from);
  if (bytes[at] === Byte.Dot) at = skipDigits(bytes, at + 1);
  if (at === INVALID || (bytes[at] | 0x20) !== 0x65) return at;
  return skipDigits(bytes, bytes[at + 1] === Byte.Plus || bytes[at + 1] === Byte.Minus ? at + 2 : at + 1);
}

/** A key, its colon and the blanks after it. */
export function skipKey(slice: Slice, from: number): number {
  const { bytes } = slice;
  const end = bytes[from] === Byte.Quote ? skipStringRest(slice, from + 1) : INVALID;
  if (end === INVALID) return INVALID;
  const colon = skipBlanks(bytes, end);
  return bytes[colon] === Byte.Colon ? skipBlanks(bytes, colon + 1) : INVALID;
}

export function opensContainer(byte: number): boolean {
  return byte === Byte.OpenBrace || byte === Byte.OpenBracket;
}

export function skipContainer(slice: Slice, from: number, depth: number): number {
  const { bytes } = slice;
  if (depth >= MAX_JSON_DEPTH || !opensContainer(bytes[from])) return INVALID;
  const closer = bytes[from] === Byte.OpenBrace ? Byte.CloseBrace : Byte.CloseBracket;
  let at = skipBlanks(bytes, from + 1);
  if (bytes[at] === closer) return at + 1;
  for (;;) {
    if (closer === Byte.CloseBrace) at = skipKey(slice, at);
    if (at !== INVALID) at = skipValue(slice, at, depth + 1);
    if (at === INVALID) return INVALID;
    at = skipBlanks(bytes, at);
    if (bytes[at] !== Byte.Comma) return bytes[at] === closer ? at + 1 : INVALID;
    at = skipBlanks(bytes, at + 1);
  }
}

export function skipValue(slice: Slice, at: number, depth: number): number {
  const first = slice.bytes[at];
  if (first === Byte.Quote) return skipStringRest(slice, at + 1);
  return opensContainer(first) ? skipContainer(slice, at, depth) : skipScalar(slice, at);
}

/** A number, true, false or null. */
export function skipScalar({ bytes, view }: Slice, at: number): number {
  if (bytes[at] <= 0x4e /* N */) return skipNumber(bytes, at);
  const word = view.getInt32(at);
  if (word === 0x74727565 /* true */ || word === 0x6e756c6c /* null */) return at + 4;
  return word === 0x66616c73 /* fals */ && bytes[at + 4] === 0x65 ? at + 5 : INVALID;
}
