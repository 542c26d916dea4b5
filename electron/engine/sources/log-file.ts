import { closeSync, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { InputError } from "../../../shared/model/limits.ts";
import { Spool } from "./spool.ts";

const HEAD_BYTES = 128 * 1024;
const TAIL_BYTES = 4096;
const SAMPLE_BYTES = 32 * 1024;
const READ_AHEAD_BYTES = 8192;
const DECODE_BYTES = 1 << 20;

export function readBytes(fd: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(end - start);
  return buffer.subarray(0, readSync(fd, buffer, 0, end - start, start));
}

/** Text has next to no control bytes. A run of zeros counts once: a crash or a truncation leaves those in logs. */
function refuseUnreadable(head: Buffer): void {
  const text = head.toString("latin1", 0, 8192).replace(/\0+/g, "\0");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted
  const controls = text.match(/[\0-\x06\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  if (text.startsWith("\x1f\x8b") || text.startsWith("\x28\xb5\x2f\xfd"))
    throw new InputError("this file is compressed; unpack it first");
  if (!head.includes(0x0a) && /\r.+\r./.test(text))
    throw new InputError("its lines end in CR alone; save it with LF or CRLF");
  const isAllZeros = text === "\0" && !head.includes(0x0a);
  if (isAllZeros || (controls > 1 && controls > text.length * 0.03))
    throw new InputError("this is a binary file, not a log");
}

export type Change = "none" | "grew" | "cleared" | "rewritten";

/** One open file, as UTF-8 bytes. It stays this file whatever becomes of its name. */
export class LogFile {
  /** How many bytes of text there are. */
  size = 0;
  encoding = "UTF-8";
  readonly #original: number;
  #seen: Stats | undefined;
  /** What stood at the start and the end of the file when it was last seen. */
  #head: Buffer = Buffer.alloc(0);
  #tail: Buffer = Buffer.alloc(0);
  /** Records are mostly read one after another. */
  #ahead: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };
  #decoded: { spool: Spool; decoder: InstanceType<typeof TextDecoder> } | undefined;

  constructor(path: string) {
    this.#original = openSync(path, "r");
  }

  /** Where the text is read from. */
  get fd(): number {
    return this.#decoded?.spool.fd ?? this.#original;
  }

  get isDeleted(): boolean {
    return fstatSync(this.#original).nlink === 0;
  }

  isSameFile({ ino, dev }: Stats): boolean {
    return ino === this.#seen?.ino && dev === this.#seen.dev;
  }

  /** Takes in what happened to the file since the last look. After `cleared` or `rewritten` its text is all new. */
  look(): Change {
    const now = fstatSync(this.#original);
    const before = this.#seen?.size ?? 0;
    if (now.size === before && now.mtimeMs === this.#seen?.mtimeMs) return "none";
    const head = readBytes(this.#original, 0, Math.min(now.size, HEAD_BYTES));
    const isIntact =
      now.size >= before &&
      this.#head.equals(head.subarray(0, this.#head.length)) &&
      this.#tail.equals(readBytes(this.#original, before - this.#tail.length, before));
    // One byte cannot be told from the first half of a byte-order mark.
    if (!isIntact || before < 2) this.#begin(head);
    this.#seen = now;
    this.#ahead = { start: 0, bytes: Buffer.alloc(0) };
    this.#head = head;
    this.#tail = readBytes(this.#original, Math.max(0, now.size - TAIL_BYTES), now.size);
    this.#extend(isIntact && before >= 2 ? before : 0, now.size);
    if (isIntact) return now.size > before ? "grew" : "none";
    return now.size < before ? "cleared" : "rewritten";
  }

  /** Up to this many stretches of what follows `from`, spread evenly from its start to its end. */
  sample(from: number, stretches: number): string {
    const length = this.size - from;
    if (length <= stretches * SAMPLE_BYTES) return this.text(from, this.size);
    const starts = Array.from(
      { length: stretches },
      (_, at) => from + Math.floor(((length - SAMPLE_BYTES) * at) / (stretches - 1)),
    );
    return starts.map((start) => this.text(start, start + SAMPLE_BYTES)).join("\n");
  }

  text(start: number, end: number): string {
    if (end - start > READ_AHEAD_BYTES) return readBytes(this.fd, start, end).toString();
    if (start < this.#ahead.start || end > this.#ahead.start + this.#ahead.bytes.length) {
      this.#ahead = { start, bytes: readBytes(this.fd, start, start + READ_AHEAD_BYTES) };
    }
    return this.#ahead.bytes.toString("utf8", start - this.#ahead.start, end - this.#ahead.start);
  }

  close(): void {
    closeSync(this.#original);
    this.#decoded?.spool.close();
  }

  #begin(head: Buffer): void {
    this.#decoded?.spool.close();
    this.#decoded = undefined;
    this.encoding = { fffe: "UTF-16LE", feff: "UTF-16BE" }[head.toString("hex", 0, 2)] ?? "UTF-8";
    if (this.encoding === "UTF-8") refuseUnreadable(head);
    else {
      this.#decoded = { spool: new Spool(), decoder: new TextDecoder(this.encoding) };
      this.#decoded.spool.unlink();
    }
  }

  #extend(start: number, end: number): void {
    this.size = end;
    if (!this.#decoded) return;
    const { spool, decoder } = this.#decoded;
    for (let at = start; at < end; at += DECODE_BYTES) {
      const bytes = readBytes(this.#original, at, Math.min(end, at + DECODE_BYTES));
      spool.append(Buffer.from(decoder.decode(bytes, { stream: true })));
    }
    this.size = spool.size;
  }
}
