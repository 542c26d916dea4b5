import type { Zone } from "../model/zone.ts";
import { Byte, isDigit, type Slice } from "./slice.ts";

const PLACE_VALUES = [100_000, 10_000, 1000, 100, 10, 1];

/** Too large for any part of a time, unless both bytes are digits. Unlike NaN, that keeps the arithmetic in integers. */
function twoDigits(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - Byte.Zero;
  const ones = bytes[at + 1] - Byte.Zero;
  return tens >>> 0 < 10 && ones >>> 0 < 10 ? tens * 10 + ones : 10_000;
}

// These take four bytes whose digits have been turned into their values.

function areNotDigits(word: number): number {
  return (word | (word + 0x06060606)) & 0xf0f0f0f0;
}

function threeDigits(word: number): number {
  return (word & 0xff) * 100 + ((word >> 8) & 0xff) * 10 + ((word >> 16) & 0xff);
}

/** Milliseconds from a count of seconds, milliseconds, microseconds or nanoseconds, told apart by size. */
export function timeFromEpoch(count: number): number {
  if (!(count >= 1e8 && count < 1e20)) return Number.NaN;
  if (count < 1e11) return count * 1000;
  if (count < 1e14) return count;
  return count < 1e17 ? count / 1e3 : count / 1e6;
}

/** Milliseconds since midnight from `hh:mm`, or NaN. */
function readMinute(bytes: Uint8Array, at: number): number {
  const hours = twoDigits(bytes, at);
  const minutes = twoDigits(bytes, at + 3);
  return bytes[at + 2] === Byte.Colon && hours < 24 && minutes < 60 ? (hours * 60 + minutes) * 60_000 : Number.NaN;
}

/** Milliseconds since 1970 from `yyyy-mm-ddT`, or NaN. */
function readDate(bytes: Uint8Array, at: number): number {
  const dash = bytes[at + 4];
  if ((dash !== Byte.Minus && dash !== Byte.Slash) || bytes[at + 7] !== dash) return Number.NaN;
  if (bytes[at + 10] !== Byte.Space && (bytes[at + 10] | 0x20) !== 0x74) return Number.NaN;
  const year = twoDigits(bytes, at) * 100 + twoDigits(bytes, at + 2);
  const month = twoDigits(bytes, at + 5) - 1;
  const day = twoDigits(bytes, at + 8);
  const midnight = Date.UTC(year, month, day);
  const exists =
    year >= 1970 && year < 10_000 && month >= 0 && month < 12 && day > 0 && midnight < Date.UTC(year, month + 1);
  return exists ? midnight : Number.NaN;
}

/** Whether " UTC" or " GMT" follows. */
function saysUtc(bytes: Uint8Array, at: number): boolean {
  const letters = (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
  return bytes[at] === Byte.Space && (letters === 0x555443 || letters === 0x474d54);
}

/** Reads ISO 8601 times from bytes. */
export class TimeReader {
  /** Just past the time last read. */
  end = 0;
  time = Number.NaN;
  /** The first sixteen bytes of that time, and the minute they spell: the next time most likely shares them. */
  #firstWord = Number.NaN;
  #secondWord = Number.NaN;
  #minute = Number.NaN;
  /** The same for the four bytes that end its date. */
  #day = 0;
  #midnight = Number.NaN;
  readonly #assumedZone: Zone;
  /** Whether the time last read by `#readSeconds` named no zone. */
  #isBare = false;

  /** `assumedZone` is asked only about a time that names none. */
  constructor(assumedZone: Zone = (reading) => reading) {
    this.#assumedZone = assumedZone;
  }

  /** Milliseconds since 1970, or NaN. */
  read(slice: Slice, at: number): number {
    this.skip(slice, at);
    return this.time;
  }

  /** Leaves what `read` gives in `time`, since returning a double would box it. Returns `end`, or -1 if there is no time. */
  skip({ bytes, view }: Slice, at: number): number {
    if (view.getFloat64(at, true) !== this.#firstWord || view.getFloat64((at + 8) | 0, true) !== this.#secondWord)
      this.#readMinute(bytes, view, at);
    // The two usual endings, ":ss.mmmZ" and ":ss.mmmuuuZ", are read four bytes at a time.
    const seconds = view.getInt32((at + 16) | 0, true) ^ 0x2e30303a;
    const fraction = view.getInt32((at + 20) | 0, true) ^ 0x30303030;
    const isShort = fraction >>> 24 === (0x5a ^ 0x30);
    const rest = isShort ? 0 : view.getInt32((at + 23) | 0, true) ^ 0x5a303030;
    const digits = isShort ? fraction & 0xffffff : fraction;
    const marks = (seconds & 0xff0000ff) | (rest & 0xff000000);
    if ((marks | areNotDigits(seconds) | areNotDigits(digits) | areNotDigits(rest)) !== 0 || (seconds & 0xff00) > 0x500)
      this.#readUnusual(bytes, at);
    else {
      const local = threeDigits(seconds) * 1000 + threeDigits(fraction);
      this.time = this.#minute + (isShort ? local : (local * 1000 + threeDigits(rest)) / 1000);
      this.end = at + (isShort ? 24 : 27);
    }
    return Number.isNaN(this.time) ? -1 : this.end;
  }

  #readMinute(bytes: Uint8Array, view: DataView, at: number): void {
    const day = view.getInt32(at + 7, true);
    if (view.getFloat64(at, true) !== this.#firstWord || day !== this.#day) this.#midnight = readDate(bytes, at);
    this.#firstWord = view.getFloat64(at, true);
    this.#secondWord = view.getFloat64(at + 8, true);
    this.#day = day;
    this.#minute = this.#midnight + readMinute(bytes, at + 11);
  }

  #readUnusual(bytes: Uint8Array, at: number): void {
    const time = this.#minute + this.#readSeconds(bytes, at + 16);
    this.time = this.#isBare && time >= 0 ? this.#assumedZone(time) : time;
  }

  /** Milliseconds since midnight from `hh:mm:ss`, or NaN. */
  readClock({ bytes }: Slice, at: number): number {
    return readMinute(bytes, at) + this.#readSeconds(bytes, at + 5);
  }

  /** From the colon before the seconds, through any fraction and zone. */
  #readSeconds(bytes: Uint8Array, start: number): number {
    const seconds = twoDigits(bytes, start + 1);
    if (bytes[start] !== Byte.Colon || seconds > 60) return Number.NaN;
    let at = start + 3;
    let microseconds = 0;
    if ((bytes[at] === Byte.Dot || bytes[at] === Byte.Comma) && isDigit(bytes[at + 1])) {
      for (let place = 0; isDigit(bytes[++at]); place++) {
        if (place < 6) microseconds += (bytes[at] - Byte.Zero) * PLACE_VALUES[place];
      }
    }
    const local = (seconds * 1e6 + microseconds) / 1000;
    this.end = at + 1;
    const offset = (bytes[at] | 0x20) === 0x7a ? 0 : this.#readOffset(bytes, at);
    this.#isBare = this.end === at && !saysUtc(bytes, at);
    return local - offset;
  }

  #readOffset(bytes: Uint8Array, start: number): number {
    this.end = start;
    const at = bytes[start] === Byte.Space ? start + 1 : start;
    const hours = twoDigits(bytes, at + 1);
    if ((bytes[at] !== Byte.Plus && bytes[at] !== Byte.Minus) || hours > 14) return 0;
    const minutesAt = bytes[at + 3] === Byte.Colon ? at + 4 : at + 3;
    const minutes = twoDigits(bytes, minutesAt);
    const hasMinutes = minutes < 60;
    // After a space, only a whole offset is one: "12:00:00 -10 degrees" has none.
    if (!hasMinutes && at > start) return 0;
    this.end = hasMinutes ? minutesAt + 2 : at + 3;
    return (bytes[at] === Byte.Plus ? 1 : -1) * (hours * 60 + (hasMinutes ? minutes : 0)) * 60_000;
  }
}
