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
  if (controls > 1 && controls > text.length * 0.03) throw new InputError("this is a binary file, not a log");
}

interface TextPlan {
  encoding: string;
  endsLinesInReturns: boolean;
  rewriter: Rewriter | undefined;
}

function encodingOf(head: Buffer): string {
  return { fffe: "UTF-16LE", feff: "UTF-16BE" }[head.toString("hex", 0, 2)] ?? "UTF-8";
}

/** Whether zeros at the end of such a file belong to its data. */
export function mayEndInZeros(head: Buffer): boolean {
  return compressionOf(head) !== undefined || encodingOf(head) !== "UTF-8";
}

function planText(head: Buffer, chosen: LogFormat | undefined): TextPlan {
  const encoding = encodingOf(head);
  if (encoding === "UTF-8") refuseUnreadable(head);
  const text = new TextDecoder(encoding).decode(head);
  const endsLinesInReturns = !text.includes("\n") && text.slice(0, -1).includes("\r");
  return {
    encoding,
    endsLinesInReturns,
    rewriter: rewriterFor(endsLinesInReturns ? text.replaceAll("\r", "\n") : text, chosen),
  };
}

function nameOf({ encoding, endsLinesInReturns, rewriter }: TextPlan): string {
  return [encoding !== "UTF-8" && encoding, endsLinesInReturns && "CR", rewriter?.constructor.name]
    .filter(Boolean)
    .join();
}

/** Names what a file with this head needs, to tell when a longer head needs something else. Empty if nothing. */
export function needsOf(head: Buffer, chosen: LogFormat | undefined): string {
  const compression = compressionOf(head);
  if (compression) return compression;
  return nameOf(planText(head, chosen));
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
    const { decoder, endsLinesInReturns, rewriter } = this.#plan;
    if (nameOf(this.#plan) === "") {
      this.spool.append(bytes);
      return;
    }
    const decoded = decoder.decode(bytes, { stream: true });
    const text = endsLinesInReturns ? decoded.replace(/\r\n?/g, "\n") : decoded;
    if (rewriter) this.#add(rewriter.push(text), "\n");
    else this.spool.append(Buffer.from(text));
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
