import { closeSync, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { crc32 } from "node:zlib";
import type { LogFormat } from "../../../shared/formats/format.ts";
import { checkRowCount, MAX_SOURCE_ROWS } from "../../../shared/model/limits.ts";
import { Audit } from "./audit.ts";
import { CLOCK_GRAIN_MS, readBytes } from "./bytes.ts";
import { Decoding, HEAD_BYTES, mayEndInZeros, needsOf, type Origins } from "./decoding.ts";
import { BEGINNING_BYTES } from "./files/rotation.ts";
import { endOfGrownText, endOfText, startOfText } from "./zeros.ts";

const TAIL_BYTES = 4096;
const SAMPLE_BYTES = 32 * 1024;
const READ_AHEAD_BYTES = 8192;
const DECODE_BYTES = 1 << 18;
/** How much text is decoded between two rounds of indexing: little at first, then enough for all threads. */
const MAX_ROUND_BYTES = 32 << 20;
/** How much of an estimate from a sample can be relied on. */
const SURE_SHARE = 0.8;

/** `reread`: it has grown enough to show that it needs another decoding, or may have been edited. */
type Change = "none" | "grew" | "reread" | "cleared" | "rewritten" | "edited";

/** One open file, as UTF-8 lines. It stays this file whatever becomes of its name. */
export class LogFile {
  /** How many bytes of text there are. */
  size = 0;
  /** Goes up when the text changes. */
  version = 0;
  /** Its first bytes, by which a copy of it is known. */
  beginning: Buffer = Buffer.alloc(0);
  /** Whether its middle is watched for edits. Any file's is from its first change on. */
  isAudited = false;
  readonly #original: number;
  readonly #chosen: LogFormat | undefined;
  readonly #limit: number;
  #seen: Stats | undefined;
  #lookedAt = 0;
  #touchedAt = 0;
  #audit: Audit;
  /** Its time moved, though its ends did not, and the audit has nothing to compare its middle with. */
  #isSuspect = false;
  /** Past any zeros that it begins with. */
  #start = 0;
  /** How long the file was when it was last seen, and a checksum of what stood at its start and its end. */
  #length = 0;
  #checksum = 0;
  #needs = "";
  #decoding: Decoding | undefined;
  #decodedTo = 0;
  /** Records are mostly read one after another. */
  #ahead: { start: number; end: number; bytes: Buffer } | undefined;

  /** With a `limit`, the file is taken to end there. */
  constructor(path: string, chosen: LogFormat | undefined, limit: number = Number.POSITIVE_INFINITY) {
    this.#original = openSync(path, "r");
    this.#audit = new Audit(this.#original);
    this.#chosen = chosen;
    this.#limit = limit;
  }

  /** Where the text is read from. */
  get fd(): number {
    return this.#decoding?.spool.fd ?? this.#original;
  }

  /** Where the text begins. */
  get start(): number {
    return this.#decoding ? 0 : this.#start;
  }

  get encoding(): string {
    return this.#decoding?.encoding ?? "UTF-8";
  }

  get origins(): Origins | undefined {
    return this.#decoding?.origins;
  }

  get damage(): string | undefined {
    return this.#decoding?.damage;
  }

  /** Its size on disk. */
  get length(): number {
    return this.#length;
  }

  /** Whether its text is its own bytes. */
  get isPlain(): boolean {
    return !this.#decoding;
  }

  /** Whether nothing has happened to it since the last look. */
  get isAsSeen(): boolean {
    const { size, ctimeMs } = fstatSync(this.#original);
    return size === this.#length && ctimeMs === this.#seen?.ctimeMs;
  }

  get isDecoded(): boolean {
    return !this.#decoding || this.#decodedTo === this.#length;
  }

  /** How many bytes of the file on disk it took to give this much text. */
  lengthOf(textBytes: number): number {
    return this.#decoding ? (this.#decodedTo * textBytes) / (this.size || 1) : textBytes;
  }

  get isDeleted(): boolean {
    return fstatSync(this.#original).nlink === 0;
  }

  isSameFile(other: Stats | undefined): boolean {
    return other !== undefined && other.ino === this.#seen?.ino && other.dev === this.#seen.dev;
  }

  /** Takes in what happened to the file since the last look. Unless it only `grew`, its text is all new. */
  look(now: Stats = fstatSync(this.#original)): Change {
    const seen = this.#seen;
    const isTouched = now.size !== seen?.size || now.mtimeMs !== seen.mtimeMs;
    // The same time proves nothing while it is fresh, nor where the writer fills reserved room through memory.
    const mayHideChange =
      this.#lookedAt - this.#touchedAt < CLOCK_GRAIN_MS || this.#length < Math.min(now.size, this.#limit);
    this.#lookedAt = Date.now();
    if (isTouched) this.#touchedAt = seen ? this.#lookedAt : Math.min(this.#lookedAt, now.mtimeMs);
    if (isTouched) this.#audit.fileChanged();
    const change = isTouched || mayHideChange || now.ctimeMs !== seen.ctimeMs ? this.#compareEnds(now) : "none";
    this.#seen = now;
    if (!seen || (change !== "none" && change !== "grew")) return change;
    this.isAudited ||= isTouched;
    // An append sets the time just before the size, so only a second look tells it from an edit.
    const wasSuspect = this.#isSuspect && change === "none";
    this.#isSuspect = isTouched && change === "none" && !this.#audit.covers(this.#length);
    const hasMiddle = this.#length > HEAD_BYTES + TAIL_BYTES;
    if (!hasMiddle || !(wasSuspect || (this.isAudited && this.#audit.step(this.#length)))) return change;
    this.#begin(this.#needs, readBytes(this.#original, this.#start, this.#start + HEAD_BYTES));
    this.#textChanged();
    return wasSuspect ? "reread" : "edited";
  }

  #compareEnds(now: Stats): Change {
    const before = this.#length;
    const size = Math.min(now.size, this.#limit);
    const isIntact = size >= before && this.#checksumAt(before) === this.#checksum;
    const isFresh = !isIntact || before === 0;
    const length = this.#lengthWithoutRoom(size, isIntact && size === this.#seen?.size);
    if (isIntact && length === before) return "none";
    const start = isFresh ? startOfText(this.#original, length) : this.#start;
    const head = readBytes(this.#original, start, Math.min(length, start + HEAD_BYTES));
    const needs = isIntact && before - start >= HEAD_BYTES ? this.#needs : needsOf(head, this.#chosen);
    const isNew = isFresh || needs !== this.#needs;
    this.#start = start;
    if (isNew) this.#begin(needs, head);
    this.#length = length;
    this.#checksum = this.#checksumAt(length);
    this.beginning = Buffer.from(head.subarray(0, BEGINNING_BYTES));
    this.#textChanged();
    if (isNew && !this.#decoding) this.#checkLineCount();
    if (isIntact) return isNew && before > 0 ? "reread" : "grew";
    return length < before ? "cleared" : "rewritten";
  }

  #stretches(from: number, count: number): string[] {
    const length = this.size - from;
    if (length <= count * SAMPLE_BYTES) return [this.text(Math.min(from, this.size), this.size)];
    const starts = Array.from(
      { length: count },
      (_, at) => from + Math.floor(((length - SAMPLE_BYTES) * at) / (count - 1)),
    );
    return starts.map((start) => this.text(start, start + SAMPLE_BYTES));
  }

  #lengthWithoutRoom(size: number, isAsLarge: boolean): number {
    const fd = this.#original;
    if (size === 0 || readBytes(fd, size - 1, size)[0] !== 0 || mayEndInZeros(readBytes(fd, 0, 4))) return size;
    return isAsLarge ? endOfGrownText(fd, this.#length, size) : endOfText(fd, size);
  }

  /** Refuses at once what is plainly past the limit, rather than when memory is full of its rows. */
  #checkLineCount(): void {
    if (this.size <= MAX_SOURCE_ROWS) return;
    const rowsBy = (stretches: number): number => {
      const sample = this.#stretches(this.start, stretches).join("");
      return (sample.split("\n").length / Buffer.byteLength(sample)) * (this.size - this.start);
    };
    if (rowsBy(3) > MAX_SOURCE_ROWS) checkRowCount(rowsBy(64) * SURE_SHARE);
  }

  /** Decodes some more of what the last look found. */
  async decodeMore(): Promise<void> {
    const decoding = this.#decoding;
    const enough = this.size + Math.min(MAX_ROUND_BYTES, this.size * 2);
    while (decoding && !this.isDecoded && decoding.spool.size <= enough) {
      const start = this.#decodedTo;
      this.#decodedTo = Math.min(this.#length, start + DECODE_BYTES);
      await decoding.decode(start, this.#decodedTo, this.isDecoded);
      await setImmediate();
    }
    this.#textChanged();
  }

  /** Up to this many stretches of what lies `after` a position, spread evenly from there to the end. */
  sample(after: number, stretches: number): string {
    const [first, ...others] = this.#stretches(Math.max(after, this.start), stretches);
    // The middle of a long record would pass for a line of no format.
    const whole = others.filter((text) => text.includes("\n")).map((text) => text.slice(text.indexOf("\n") + 1));
    return [first, ...whole].join("\n");
  }

  text(start: number, end: number): string {
    if (end - start > READ_AHEAD_BYTES) return readBytes(this.fd, start, end).toString();
    if (!this.#ahead || start < this.#ahead.start || end > this.#ahead.end) {
      const bytes = this.#ahead?.bytes ?? Buffer.allocUnsafe(READ_AHEAD_BYTES);
      this.#ahead = { start, end: start + readSync(this.fd, bytes, 0, bytes.length, start), bytes };
    }
    const ahead = this.#ahead;
    return ahead.bytes.toString("utf8", start - ahead.start, Math.min(end, ahead.end) - ahead.start);
  }

  close(): void {
    closeSync(this.#original);
    this.#decoding?.close();
  }

  #checksumAt(length: number): number {
    // The byte before the text counts too: it is a zero unless that room has been written over.
    const head = readBytes(this.#original, Math.max(0, this.#start - 1), Math.min(length, this.#start + HEAD_BYTES));
    const tail = readBytes(this.#original, Math.max(0, length - TAIL_BYTES), length);
    return length === 0 ? 0 : crc32(tail, crc32(head));
  }

  #begin(needs: string, head: Buffer): void {
    this.#decoding?.close();
    this.#needs = needs;
    this.#audit = new Audit(this.#original);
    this.#isSuspect = false;
    this.#decodedTo = this.#start;
    this.#decoding = undefined;
    if (needs !== "") this.#decoding = new Decoding(this.#original, head, this.#chosen);
  }

  #textChanged(): void {
    this.size = this.#decoding?.spool.size ?? this.#length;
    this.#ahead = undefined;
    this.version++;
  }
}
