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

/** One byte of each kind that the buckets tell apart. */
const ANY_BYTE = Array.from({ length: 64 }, (_, at) => Byte.Space + at);
const BUCKETS = 1 << 18;

/** The same for three ASCII bytes in any case. The word's fourth byte is ignored. */
function bucketOf(word: number): number {
  return Math.imul(word & 0x5f5f5f, 0x9e3779b1) >>> 14;
}

/** The next of every second position whose bucket is used. Four at a time, in a loop with no calls, halves the time. */
function nextUsed(view: DataView, groups: Uint8Array, from: number, end: number): number {
  let at = from;
  for (; at < end; at += 8) {
    const used =
      groups[bucketOf(view.getInt32(at, true))] |
      groups[bucketOf(view.getInt32(at + 2, true))] |
      groups[bucketOf(view.getInt32(at + 4, true))] |
      groups[bucketOf(view.getInt32(at + 6, true))];
    if (used !== 0) break;
  }
  while (at < end && groups[bucketOf(view.getInt32(at, true))] === 0) at += 2;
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
  if (isQuoted && bytes[at] === Byte.Comma) return bytes[at + 1] === Byte.Space || isValueKeyAt(bytes, at + 1);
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
  readonly #groups = new Uint8Array(BUCKETS);
  /** By the number that `#groups` has for a bucket. */
  readonly #hints: Hint[][] = [[]];
  /** The hashes of names that were judged, negative for a sensitive one. */
  readonly #verdicts = new Float64Array(REMEMBERED_NAMES);

  /** `others` are found along the way, at no further cost. */
  constructor(others: readonly string[] = []) {
    for (const text of [...SHAPE_HINTS, ...SENSITIVE_PARTS, ...others]) {
      const bytes = encodeText(text);
      const [whole, shifted] = [0, 1].map((shift) => ({ bytes, isName: SENSITIVE_PARTS.includes(text), shift }));
      this.#add(bytes[0] | (bytes[1] << 8) | (bytes[2] << 16), whole);
      for (const fourth of text.length > 3 ? [bytes[3]] : ANY_BYTE)
        this.#add(bytes[1] | (bytes[2] << 8) | (fourth << 16), shifted);
    }
  }

  /** Clears the entries of `mask` whose records, which lie between the `bounds`, can hold none. */
  sieve(slice: Slice, bounds: Uint32Array, mask: Uint8Array): void {
    for (let at = 0; at < mask.length; at++)
      if (mask[at] === 1 && !this.isIn(slice, bounds[at], bounds[at + 1])) mask[at] = 0;
  }

  isIn(slice: Slice, start: number, end: number): boolean {
    const { view } = slice;
    const groups = this.#groups;
    for (let at = nextUsed(view, groups, start, end); at < end; at = nextUsed(view, groups, at + 2, end))
      if (this.#isHintAt(slice, at, groups[bucketOf(view.getInt32(at, true))])) return true;
    return false;
  }

  #add(word: number, hint: Hint): void {
    const hints = [...this.#hints[this.#groups[bucketOf(word)]], hint];
    const known = this.#hints.findIndex(
      (group) => group.length === hints.length && group.every((one, at) => one === hints[at]),
    );
    this.#groups[bucketOf(word)] = known >= 0 ? known : this.#hints.push(hints) - 1;
  }

  #isHintAt(slice: Slice, at: number, group: number): boolean {
    const hints = this.#hints[group];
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
