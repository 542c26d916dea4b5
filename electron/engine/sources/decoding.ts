import type { Rewriter, Rewritten } from "../../../shared/decode/rewriter.ts";
import type { LogFormat } from "../../../shared/formats/format.ts";
import { rewriterFor } from "../../../shared/formats/index.ts";
import { InputError } from "../../../shared/model/limits.ts";
import { Table } from "../../../shared/model/table.ts";
import { isDatabaseHeader, readBytes } from "./bytes.ts";
import { Spool } from "./spool.ts";
import { type Compression, compressionOf, Unpacker } from "./unpacker.ts";

/** How much of a file says what it needs. */
export const HEAD_BYTES = 128 * 1024;

/** Text has next to no control bytes. A run of zeros counts once: a crash or a truncation leaves those in logs. */
function refuseUnreadable(head: Buffer): void {
  const text = head.toString("latin1", 0, 8192).replace(/\0+/g, "\0");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted
  const controls = text.match(/[\0-\x06\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  if (isDatabaseHeader(head)) throw new InputError("this is a compressed database; unpack it first");
  if (head.toString("latin1", 257, 262) === "ustar") throw new InputError("this is a tar archive; unpack it first");
  if (compressionOf(head.subarray(4)) === "zstd")
    throw new InputError("its zstd messages are each framed by a length; have the exporter write plain JSON");
  if (!head.includes(0x0a) && /\r.+\r./.test(text))
    throw new InputError("its lines end in CR alone; save it with LF or CRLF");
  const isAllZeros = text === "\0" && !head.includes(0x0a);
  if (isAllZeros || (controls > 1 && controls > text.length * 0.03))
    throw new InputError("this is a binary file, not a log");
}

interface TextPlan {
  encoding: string;
  rewriter: Rewriter | undefined;
}

function planText(head: Buffer, chosen: LogFormat | undefined): TextPlan {
  const encoding = { fffe: "UTF-16LE", feff: "UTF-16BE" }[head.toString("hex", 0, 2)] ?? "UTF-8";
  if (encoding === "UTF-8") refuseUnreadable(head);
  return { encoding, rewriter: rewriterFor(new TextDecoder(encoding).decode(head), chosen) };
}

/** Names what a file with this head needs, to tell when a longer head needs something else. Empty if nothing. */
export function needsOf(head: Buffer, chosen: LogFormat | undefined): string {
  const compression = compressionOf(head);
  if (compression) return compression;
  const { encoding, rewriter } = planText(head, chosen);
  return (encoding === "UTF-8" ? "" : encoding) + (rewriter?.constructor.name ?? "");
}

/** Where each rewritten line came from. */
export class Origins extends Table {
  line = new Uint32Array();
  /** 0 where no wrapper gave one. */
  time = new Float64Array();
}

/** Unpacks, decodes and rewrites a file, as far as it needs, into a temporary one that takes the same way as any log. */
export class Decoding {
  readonly spool = new Spool();
  /** Absent where the lines are the file's own. */
  origins: Origins | undefined;
  readonly #fd: number;
  readonly #chosen: LogFormat | undefined;
  readonly #compression: Compression | undefined;
  readonly #unpacker: Unpacker | undefined;
  /** The first bytes wait here until there are enough of them to plan by. */
  #held: Buffer = Buffer.alloc(0);
  #plan: (TextPlan & { decoder: InstanceType<typeof TextDecoder> }) | undefined;
  /** Where the unfinished last line begins in the spool. */
  #restAt: number | undefined;

  constructor(fd: number, head: Buffer, chosen: LogFormat | undefined) {
    this.spool.unlink();
    this.#fd = fd;
    this.#chosen = chosen;
    this.#compression = compressionOf(head);
    this.#unpacker = this.#compression && new Unpacker(this.#compression, fd, (bytes) => this.#take(bytes));
  }

  get encoding(): string {
    return [this.#plan?.encoding ?? "UTF-8", this.#compression].filter(Boolean).join(", ");
  }

  get damage(): string | undefined {
    return this.#unpacker?.damage ?? this.#plan?.rewriter?.damage;
  }

  /** Takes the next stretch of the file. `isLast` says that the file ends there, for now. */
  async decode(start: number, end: number, isLast: boolean): Promise<void> {
    if (this.#restAt !== undefined && this.origins) {
      this.spool.truncate(this.#restAt);
      this.origins.truncate(this.origins.length - 1);
      this.#restAt = undefined;
    }
    if (this.#unpacker) await this.#unpacker.unpackTo(end, isLast);
    else this.#take(readBytes(this.#fd, start, end));
    if (!isLast) return;
    if (this.#held.length > 0) this.#makePlan();
    const rest = this.#plan?.rewriter?.rest();
    if (!rest) return;
    this.#restAt = this.spool.size;
    this.#add([rest], "");
  }

  close(): void {
    this.#unpacker?.close();
    this.spool.close();
  }

  #take(bytes: Buffer): void {
    if (!this.#plan) {
      this.#held = Buffer.concat([this.#held, bytes]);
      if (this.#held.length >= HEAD_BYTES) this.#makePlan();
      return;
    }
    const { encoding, decoder, rewriter } = this.#plan;
    if (rewriter) this.#add(rewriter.push(decoder.decode(bytes, { stream: true })), "\n");
    else this.spool.append(encoding === "UTF-8" ? bytes : Buffer.from(decoder.decode(bytes, { stream: true })));
  }

  #makePlan(): void {
    const held = this.#held;
    const plan = planText(held.subarray(0, HEAD_BYTES), this.#chosen);
    this.#plan = { ...plan, decoder: new TextDecoder(plan.encoding) };
    if (plan.rewriter) this.origins = new Origins();
    this.#held = Buffer.alloc(0);
    this.#take(held);
  }

  #add(lines: Rewritten[], ending: string): void {
    const origins = this.origins as Origins;
    for (const { line, time } of lines) {
      const at = origins.add();
      origins.line[at] = line;
      if (time) origins.time[at] = time;
    }
    // A document's records may together be longer than a string can be.
    for (let at = 0; at < lines.length; at += 256)
      this.spool.append(
        Buffer.from(
          lines
            .slice(at, at + 256)
            .map(({ text }) => text + ending)
            .join(""),
        ),
      );
  }
}
