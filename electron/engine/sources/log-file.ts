import { closeSync, fstatSync, openSync, type Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { crc32 } from "node:zlib";
import type { LogFormat } from "../../../shared/formats/format.ts";
import { readBytes } from "./bytes.ts";
import { Decoding, HEAD_BYTES, needsOf, type Origins } from "./decoding.ts";

const TAIL_BYTES = 4096;
const SAMPLE_BYTES = 32 * 1024;
const READ_AHEAD_BYTES = 8192;
const DECODE_BYTES = 1 << 18;
/** How much text is decoded between two rounds of indexing: little at first, then enough for all threads. */
const MAX_ROUND_BYTES = 32 << 20;

/** `reread`: it has grown enough to show that it needs decoding, or another kind. */
export type Change = "none" | "grew" | "reread" | "cleared" | "rewritten";

/** One open file, as UTF-8 lines. It stays this file whatever becomes of its name. */
export class LogFile {
  /** How many bytes of text there are. */
  size = 0;
  /** Goes up when the text changes. */
  version = 0;
  readonly #original: number;
  readonly #chosen: LogFormat | undefined;
  readonly #limit: number;
  #seen: Stats | undefined;
  /** How long the file was when it was last seen, and a checksum of what stood at its start and its end. */
  #length = 0;
  #checksum = 0;
  #needs = "";
  #decoding: Decoding | undefined;
  #decodedTo = 0;
  /** Records are mostly read one after another. */
  #ahead: { start: number; bytes: Buffer } | undefined;

  /** With a `limit`, the file is taken to end there. */
  constructor(path: string, chosen: LogFormat | undefined, limit: number = Number.POSITIVE_INFINITY) {
    this.#original = openSync(path, "r");
    this.#chosen = chosen;
    this.#limit = limit;
  }

  /** Where the text is read from. */
  get fd(): number {
    return this.#decoding?.spool.fd ?? this.#original;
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

  isSameFile({ ino, dev }: Stats): boolean {
    return ino === this.#seen?.ino && dev === this.#seen.dev;
  }

  /** Takes in what happened to the file since the last look. Unless it only `grew`, its text is all new. */
  look(): Change {
    const now = fstatSync(this.#original);
    const before = this.#length;
    const length = Math.min(now.size, this.#limit);
    if (length === before && now.mtimeMs === this.#seen?.mtimeMs) return "none";
    const head = readBytes(this.#original, 0, Math.min(length, HEAD_BYTES));
    const isIntact = length >= before && this.#checksumAt(before, head) === this.#checksum;
    const needs = isIntact && before >= HEAD_BYTES ? this.#needs : needsOf(head, this.#chosen);
    const isNew = !isIntact || needs !== this.#needs;
    if (isNew) this.#begin(needs, head);
    this.#seen = now;
    this.#length = length;
    this.#checksum = this.#checksumAt(length, head);
    if (isIntact && length === before) return "none";
    this.#textChanged();
    if (isIntact) return isNew && before > 0 ? "reread" : "grew";
    return length < before ? "cleared" : "rewritten";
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

  /** Up to this many stretches of what follows `from`, spread evenly from its start to its end. */
  sample(from: number, stretches: number): string {
    const length = this.size - from;
    if (length <= stretches * SAMPLE_BYTES) return this.text(Math.min(from, this.size), this.size);
    const starts = Array.from(
      { length: stretches },
      (_, at) => from + Math.floor(((length - SAMPLE_BYTES) * at) / (stretches - 1)),
    );
    return starts.map((start) => this.text(start, start + SAMPLE_BYTES)).join("\n");
  }

  text(start: number, end: number): string {
    if (end - start > READ_AHEAD_BYTES) return readBytes(this.fd, start, end).toString();
    if (!this.#ahead || start < this.#ahead.start || end > this.#ahead.start + this.#ahead.bytes.length) {
      this.#ahead = { start, bytes: readBytes(this.fd, start, start + READ_AHEAD_BYTES) };
    }
    return this.#ahead.bytes.toString("utf8", start - this.#ahead.start, end - this.#ahead.start);
  }

  close(): void {
    closeSync(this.#original);
    this.#decoding?.close();
  }

  #checksumAt(length: number, head: Buffer): number {
    const tail = readBytes(this.#original, Math.max(0, length - TAIL_BYTES), length);
    return length === 0 ? 0 : crc32(tail, crc32(head.subarray(0, length)));
  }

  #begin(needs: string, head: Buffer): void {
    this.#decoding?.close();
    this.#needs = needs;
    this.#decodedTo = 0;
    this.#decoding = undefined;
    if (needs !== "") this.#decoding = new Decoding(this.#original, head, this.#chosen);
  }

  #textChanged(): void {
    this.size = this.#decoding?.spool.size ?? this.#length;
    this.#ahead = undefined;
    this.version++;
  }
}
