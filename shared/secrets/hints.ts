import { encodeText } from "../model/text.ts";
import { hashBytes } from "../scan/interner.ts";
import { Byte, isDigit, isLetter, type Slice, skipBlanks } from "../scan/slice.ts";
import { SHAPE_HINTS } from "./find.ts";
import { MAX_NAME_LENGTH, SENSITIVE_PARTS, sensitivityOf } from "./names.ts";

interface Hint {
  bytes: Uint8Array;
  /** Part of a name, in any case, rather than of a secret's own shape. */
  isName: boolean;
  /** Where in the hint the three bytes that led to it stand. */
  shift: number;
}

/** Of two ASCII bytes, it leaves what is the same in any case. */
const PAIR = 0x5f5f;

/**
 * The next of every second position where a hint may stand. `followers` has a bit for each byte that may follow a pair,
 * and a shift takes only the five low bits of that byte, which again ignores its case.
 */
function nextCandidate(view: DataView, followers: Int32Array, from: number, end: number): number {
  let at = from | 0;
  let word = view.getInt32(at, true);
  while (at < end) {
    const next = view.getInt32((at + 4) | 0, true);
    if ((followers[word & PAIR] >> (word >> 16)) & 1) return at;
    if ((followers[(word >> 16) & PAIR] >> next) & 1) return (at + 2) | 0;
    word = next;
    at = (at + 4) | 0;
  }
  return at;
}

function isInName(byte: number): boolean {
  return isLetter(byte) || isDigit(byte) || byte === Byte.Underscore || byte === Byte.Minus;
}

const VALUE_KEY = encodeText('"value');

function isValueKeyAt(bytes: Uint8Array, from: number): boolean {
  let at = from;
  while (bytes[at] === Byte.Backslash) at++;
  return VALUE_KEY.every((byte, offset) => bytes[at + offset] === byte);
}

/** Whether a value may follow a name that ends here. Most sensitive words stand in prose, where none does. */
function mayTakeValue(bytes: Uint8Array, end: number): boolean {
  let at = end;
  while (bytes[at] === Byte.Backslash && !isLetter(bytes[at + 1])) at++;
  const isQuoted = bytes[at] === Byte.Quote || bytes[at] === Byte.Apostrophe;
  if (isQuoted) at++;
  if (isQuoted && bytes[at] === Byte.Comma) return bytes[at + 1] <= Byte.Space || isValueKeyAt(bytes, at + 1);
  if (bytes[at] === Byte.CloseBracket) at++;
  const next = bytes[skipBlanks(bytes, at)];
  return next === Byte.Colon || next === Byte.Equals || next === Byte.Escape || next === Byte.Greater;
}

const REMEMBERED_NAMES = 1024;

/**
 * Tells from a record's bytes whether it may hold a secret, so that few need be decoded. Every hint is at
 * least three bytes long, so looking at three bytes at every second position meets each of them.
 */
export class SecretHints {
  readonly #followers = new Int32Array(PAIR + 1);
  /** For each pair, a position in `#hints`. */
  readonly #groups = new Uint8Array(PAIR + 1);
  readonly #hints: Hint[][] = [[]];
  /** The hashes of names that were judged, negative for a sensitive one. */
  readonly #verdicts = new Float64Array(REMEMBERED_NAMES);

  /** `others`, of three ASCII bytes or more, are found along the way, at no further cost. */
  constructor(others: readonly string[] = []) {
    for (const text of [...SHAPE_HINTS, ...SENSITIVE_PARTS, ...others]) {
      const bytes = encodeText(text);
      for (const shift of [0, 1]) this.#add({ bytes, isName: SENSITIVE_PARTS.includes(text), shift });
    }
  }

  isIn(slice: Slice, start: number, end: number): boolean {
    const { view } = slice;
    for (let at = start; ; at += 2) {
      at = nextCandidate(view, this.#followers, at, end);
      if (at >= end) return false;
      if (this.#isHintAt(slice, at)) return true;
    }
  }

  #add(hint: Hint): void {
    const [first, second, third] = hint.bytes.subarray(hint.shift);
    const pair = (first | (second << 8)) & PAIR;
    this.#followers[pair] |= third === undefined ? -1 : 1 << third;
    this.#groups[pair] ||= this.#hints.push([]) - 1;
    this.#hints[this.#groups[pair]].push(hint);
  }

  #isHintAt(slice: Slice, at: number): boolean {
    const hints = this.#hints[this.#groups[slice.view.getUint16(at, true) & PAIR]];
    for (let next = 0; next < hints.length; next++) {
      const { bytes, isName, shift } = hints[next];
      const caseBit = isName ? 0x20 : 0;
      let same = 0;
      while (same < bytes.length && (slice.bytes[at - shift + same] | caseBit) === bytes[same]) same++;
      if (same === bytes.length && (!isName || this.#isInSensitiveName(slice, at))) return true;
    }
    return false;
  }

  #isInSensitiveName(slice: Slice, at: number): boolean {
    const { bytes } = slice;
    let start = at;
    let end = at;
    while (end - at < MAX_NAME_LENGTH && isInName(bytes[end])) end++;
    while (start > 0 && at - start < MAX_NAME_LENGTH && isInName(bytes[start - 1])) start--;
    // The end of an escape or of a colour code is no part of the name.
    if (bytes[start - 1] === Byte.Backslash) start++;
    else if (isDigit(bytes[start])) start += /^\d*m?/.exec(slice.text(start, at))?.[0].length ?? 0;
    const isFlag = bytes[start] === Byte.Minus || (bytes[end] === Byte.Space && bytes[end - 4] === Byte.Underscore);
    if (!isFlag && !mayTakeValue(bytes, end)) return false;
    const hash = hashBytes(slice.view, start, end);
    const slot = (hash >>> 0) % REMEMBERED_NAMES;
    if (Math.abs(this.#verdicts[slot]) !== hash)
      this.#verdicts[slot] = sensitivityOf(slice.text(start, end)) ? -hash : hash;
    return this.#verdicts[slot] < 0;
  }
}
