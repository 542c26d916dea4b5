import { setImmediate } from "node:timers/promises";
import type { LogFormat } from "../../../shared/formats/format.ts";
import { EventIndex } from "../../../shared/model/event-index.ts";
import { InputError, MAX_RECORD_BYTES } from "../../../shared/model/limits.ts";
import type { Symbols } from "../../../shared/model/symbols.ts";
import { formatCount } from "../../../shared/model/units.ts";
import { ScannedRecord } from "../../../shared/scan/scanned-record.ts";
import { type Batch, RECORD_WIDTH } from "../../../shared/scan/scanner.ts";
import { JOBS, type ScanJob } from "../workers/jobs.ts";
import type { WorkerPool } from "../workers/pool.ts";
import type { LogFile } from "./log-file.ts";
import type { Progress } from "./store.ts";

export interface Scanning {
  pool: WorkerPool;
  /** Tests make it small, to put a seam at every byte. */
  chunkBytes: number;
}

/** Less than this is scanned sooner than threads would start. */
const MIN_PARALLEL_CHUNKS = 8;
const MAX_RESERVED_ROWS = 32_000_000;

/**
 * What becomes of the last records of a batch, which more bytes could change: they are read again `later`, they are
 * `final` because another record is known to follow, or they are shown as a `draft` because the file ends there.
 */
type Rest = "later" | "final" | "draft";

/**
 * Turns a log's bytes into its index: opening and following are both `catchUp`. Workers scan chunks from their first
 * record on, and this thread scans the seams between them and folds everything in order.
 */
export class Indexer {
  readonly format: LogFormat;
  readonly index: EventIndex;
  /** Where the last indexed record of the current file ends. */
  indexedTo = 0;
  readonly #scanning: Scanning;
  #state: unknown;
  /** All before this offset and line is indexed for good. */
  #offset = 0;
  #line = 1;
  /** Takes back the records after that, which more bytes may yet change. */
  #dropDraft: (() => void) | undefined;
  #hasReserved = false;

  constructor(format: LogFormat, symbols: Symbols, scanning: Scanning) {
    this.format = format;
    this.index = new EventIndex(symbols);
    this.#scanning = scanning;
    this.#state = format.initialState();
  }

  /** Closes the current file's last record, and goes on at the start of another file. */
  nextFile(): void {
    this.index.keepDraft();
    this.#dropDraft = undefined;
    this.#offset = this.indexedTo = 0;
    this.#line = 1;
  }

  async catchUp(file: LogFile, progress: Progress): Promise<void> {
    const { pool, chunkBytes } = this.#scanning;
    const { size } = file;
    const from = this.#offset;
    const report = (): void => progress.advanced((this.indexedTo - from) / (size - from || 1));
    if (size - from > chunkBytes * MIN_PARALLEL_CHUNKS) {
      pool.warmUp(pool.helpers);
      // The first rows need not wait for the threads to start.
      const headEnd = from + Math.ceil(chunkBytes / 16);
      this.#commit(this.#scanHere(file, headEnd), from, "later");
      report();
      for await (const [{ start }, batch] of pool.share("scan", this.#chunks(file, headEnd, size))) {
        if (batch.start >= 0) await this.#readUpTo(file, start + batch.start, "final", progress.signal, report);
        if (progress.signal.aborted) return;
        // The seam falls short only if the file has shrunk, which the next look at it will notice.
        if (batch.start < 0 || this.#offset !== start + batch.start) continue;
        this.#commit(batch, start, "later");
        this.#reserve(size);
        report();
      }
    }
    await this.#readUpTo(file, size, "draft", progress.signal, report);
  }

  *#chunks({ fd }: LogFile, from: number, size: number): Generator<ScanJob> {
    const { chunkBytes } = this.#scanning;
    for (let start = from; start < size; start += chunkBytes) {
      yield { fd, format: this.format.id, start, end: Math.min(size, start + chunkBytes), isMidFile: true };
    }
  }

  #scanHere({ fd }: LogFile, end: number): Batch {
    return JOBS.scan({ fd, format: this.format.id, start: this.#offset, end, isMidFile: false });
  }

  async #readUpTo(file: LogFile, limit: number, rest: Rest, signal: AbortSignal, report: () => void): Promise<void> {
    for (let length = this.#scanning.chunkBytes; !signal.aborted; await setImmediate()) {
      const start = this.#offset;
      const end = Math.min(limit, start + length);
      this.#commit(this.#scanHere(file, end), start, end === limit ? rest : "later");
      if (end === limit) return rest === "draft" ? report() : undefined;
      if (length >= MAX_RECORD_BYTES && this.#offset === start) {
        throw new InputError(
          `the record at line ${formatCount(this.#line)} is over the limit of ${MAX_RECORD_BYTES >> 20} MiB`,
        );
      }
      // Growing fourfold keeps the rereading of one long record in proportion to its length.
      length = this.#offset === start ? Math.min(length * 4, MAX_RECORD_BYTES) : this.#scanning.chunkBytes;
      report();
    }
  }

  /** `base` is the file offset that the batch's own count from. */
  #commit(batch: Batch, base: number, rest: Rest): void {
    const { index } = this;
    const count = batch.records.length / RECORD_WIDTH;
    const record = new ScannedRecord(batch, index.symbols);
    this.#dropDraft?.();
    this.#dropDraft = undefined;
    this.#fold(batch, record, base, 0, rest === "final" ? count : batch.settled);
    if (rest === "draft" && count > batch.settled) {
      const state = structuredClone(this.#state);
      const undo = index.beginDraft();
      this.#dropDraft = () => {
        undo();
        this.#state = state;
      };
      this.#fold(batch, record, base, batch.settled, count);
    }
    this.#offset = base + (rest === "final" ? batch.length : batch.resumeOffset);
    this.#line += rest === "final" ? batch.lineCount : batch.resumeLine;
    this.indexedTo = rest === "draft" ? base + batch.length : this.#offset;
  }

  #fold({ records }: Batch, record: ScannedRecord, base: number, from: number, to: number): void {
    const { index, format } = this;
    const state = this.#state;
    const firstLine = this.#line;
    for (let at = from * RECORD_WIDTH; at < to * RECORD_WIDTH; at += RECORD_WIDTH) {
      const row = index.addEvent(base + records[at], firstLine + records[at + 1]);
      record.moveTo(row, records[at + 2], records[at + 3]);
      index.events.grammar[row] = record.grammar + 1;
      if (record.grammar < 0) index.markUnparsed(row);
      else format.fold(state, record, index);
    }
  }

  /** Makes room for the whole file at the density seen so far, which spares the tables being copied as they grow. */
  #reserve(size: number): void {
    const { events, steps, usage } = this.index;
    if (this.#hasReserved || events.length < 5000) return;
    this.#hasReserved = true;
    for (const table of [events, steps, usage])
      table.reserve(Math.min(table.length * (size / this.indexedTo) * 1.2, MAX_RESERVED_ROWS));
  }
}
