import { setImmediate } from "node:timers/promises";
import type { LogFormat } from "../../../shared/formats/format.ts";

import type { EventIndex } from "../../../shared/model/event-index.ts";
import { checkRecordLength, checkRowCount, MAX_RECORD_BYTES } from "../../../shared/model/limits.ts";
import { type Batch, fromOffset, RECORD_WIDTH, type Tray, trayFor } from "../../../shared/scan/batch.ts";
import { ScannedRecord } from "../../../shared/scan/scanned-record.ts";
import type { IndexCache } from "../cache/index-cache.ts";
import { JOBS, type ScanJob, type Stretch } from "../workers/jobs.ts";
import type { WorkerPool } from "../workers/pool.ts";
import { foldRecords } from "./fold-records.ts";
import { Runs } from "./runs.ts";
import type { Generation } from "./strand.ts";

export interface Scanning {
  pool: WorkerPool;
  cache?: IndexCache;
  /** Tests make it small, to put a seam at every byte. */
  chunkBytes: number;
  /** Assumed for times that name none. */
  zone?: string;
}

/** How far one file is indexed for good, and what the fold remembers there. */
export interface Cursor {
  generation: Generation;
  offset: number;
  line: number;
  state: unknown;
  /** The version of the file that was read to its end. */
  version?: number;
  /** Set where checksums are wanted of what is read. */
  stretches?: Required<Stretch>[];
}

/** Less than this is scanned sooner than threads would start. */
const MIN_PARALLEL_CHUNKS = 4;
/** A record that is cut by a chunk's end is whole in the next one, unless it is longer than this. */
const OVERLAP_BYTES = 8192;

/** The last records of a batch could be changed by more bytes, so they are read again `later`, unless they are `final`. */
export type Rest = "later" | "final";

/**
 * Turns the bytes of a source's files into its index: opening and following are both `catchUp`. Workers scan chunks
 * from their first record on, and this thread scans any seams between them and folds everything in order.
 */
export class Indexer {
  readonly format: LogFormat;
  readonly runs = new Runs();
  /** What the fold fills. It is the index too, unless the format links its records afterwards. */
  readonly #folded: EventIndex;
  #linked: EventIndex | undefined;
  readonly #scanning: Scanning;
  /** Set while the draft is up to date. */
  #dropDraftRuns: (() => void) | undefined;

  constructor(format: LogFormat, index: EventIndex, scanning: Scanning) {
    this.format = format;
    this.#folded = index;
    this.#scanning = scanning;
  }

  /** Takes over an index of one file, with the draft that it had when the file was `size` bytes long. */
  static resumed(format: LogFormat, index: EventIndex, scanning: Scanning, cursor: Cursor, size: number): Indexer {
    const indexer = new Indexer(format, index, scanning);
    const { settledEvents, events } = index;
    indexer.runs.add(cursor.generation, 0, settledEvents, cursor.offset);
    indexer.#dropDraftRuns = indexer.runs.beginDraft();
    if (events.length > settledEvents) indexer.runs.add(cursor.generation, settledEvents, events.length, size);
    return indexer;
  }

  get index(): EventIndex {
    return this.#linked ?? this.#folded;
  }

  async catchUp(cursor: Cursor, rest: Rest, signal: AbortSignal, report: () => void): Promise<void> {
    const { size, version } = cursor.generation.file;
    if (size - cursor.offset > this.#scanning.chunkBytes * MIN_PARALLEL_CHUNKS)
      await this.#readInParallel(cursor, size, signal, report);
    await this.#readUpTo(cursor, size, rest, signal, report);
    if (!signal.aborted) cursor.version = version;
  }

  /** Shows what the files end in, though more bytes may change it. The next reading takes it back. */
  draft(cursors: readonly Cursor[]): void {
    if (this.#dropDraftRuns) return;
    this.#dropDraftRuns = this.runs.beginDraft();
    const unsettled = cursors.filter(({ offset, generation }) => offset < generation.file.size);
    if (unsettled.length > 0) this.#folded.beginDraft();
    for (const cursor of unsettled) {
      const batch = this.#scanHere(cursor, cursor.generation.file.size);
      this.#fold({ ...cursor, state: structuredClone(cursor.state) }, batch, cursor.offset, "final");
    }
    if (!this.format.link) return;
    this.#linked = this.#folded.withoutSteps();
    this.format.link(this.#folded, this.#linked);
  }

  async #readInParallel(cursor: Cursor, size: number, signal: AbortSignal, report: () => void): Promise<void> {
    const { pool, chunkBytes } = this.#scanning;
    const from = cursor.offset;
    const headEnd = from + Math.ceil(chunkBytes / 32);
    // The first rows need not wait for the threads to start.
    const readHead = (): void => {
      const isFirst = this.#folded.events.length === 0;
      this.#commit(cursor, this.#scanHere(cursor, headEnd), from, "later");
      if (isFirst) this.#folded.reserve((size - from) / (headEnd - from));
      report();
    };
    const trays: Tray[] = [];
    const chunks = this.#chunks(cursor, headEnd, size, trays);
    for await (const [{ start, end, tray }, { checksum, ...scanned }] of pool.share("scan", chunks, readHead)) {
      if (checksum && end > (cursor.stretches?.at(-1)?.end ?? 0)) cursor.stretches?.push({ start, end, checksum });
      const batch = fromOffset(scanned, cursor.offset - start);
      const first = batch ? start + batch.records[0] : -1;
      if (first > cursor.offset) await this.#readUpTo(cursor, first, "final", signal, report);
      // A record past the limit is refused without the rest of the file being scanned first.
      else if (end - cursor.offset > MAX_RECORD_BYTES) await this.#readUpTo(cursor, end, "later", signal, report);
      if (signal.aborted) return;
      // A seam falls short only if the file has shrunk, which the next look at it will notice.
      if (batch && cursor.offset === first) this.#commit(cursor, batch, start, "later");
      if (tray) trays.push(tray);
      report();
    }
  }

  *#chunks(
    { generation: { file }, stretches }: Cursor,
    from: number,
    size: number,
    freeTrays: Tray[],
  ): Generator<ScanJob> {
    const { chunkBytes, zone } = this.#scanning;
    for (let start = from, end = from; end < size; start = end - Math.min(OVERLAP_BYTES, (end - start) >> 1)) {
      // They are smaller at both ends, so that the fold begins soon and all threads finish together.
      const fromAnEnd = Math.min(start - from, (size - start) / 8);
      end = Math.min(size, start + Math.ceil(Math.min(chunkBytes, Math.max(chunkBytes / 8, fromAnEnd))));
      yield {
        fd: file.fd,
        format: this.format.id,
        start,
        end,
        isMidFile: true,
        zone,
        wantsChecksum: stretches !== undefined,
        tray: freeTrays.pop() ?? trayFor(chunkBytes, SharedArrayBuffer),
      };
    }
  }

  #scanHere({ generation, offset }: Cursor, end: number): Batch {
    return JOBS.scan({
      fd: generation.file.fd,
      format: this.format.id,
      start: offset,
      end,
      isMidFile: false,
      zone: this.#scanning.zone,
    });
  }

  async #readUpTo(cursor: Cursor, limit: number, rest: Rest, signal: AbortSignal, report: () => void): Promise<void> {
    for (let length = this.#scanning.chunkBytes; !signal.aborted; await setImmediate()) {
      const start = cursor.offset;
      const end = Math.min(limit, start + length);
      this.#commit(cursor, this.#scanHere(cursor, end), start, end === limit ? rest : "later");
      if (end === limit) return;
      if (cursor.offset === start) checkRecordLength(length, cursor.line);
      // Growing fourfold keeps the rereading of one long record in proportion to its length.
      length = cursor.offset === start ? Math.min(length * 4, MAX_RECORD_BYTES) : this.#scanning.chunkBytes;
      report();
    }
  }

  #commit(cursor: Cursor, batch: Batch, base: number, rest: Rest): void {
    this.#folded.dropDraft();
    this.#dropDraftRuns?.();
    this.#dropDraftRuns = undefined;
    this.#fold(cursor, batch, base, rest);
  }

  /** `base` is the file offset that the batch's own count from. */
  #fold(cursor: Cursor, batch: Batch, base: number, rest: Rest): void {
    const index = this.#folded;
    const { events } = index;
    const firstRow = events.length;
    const records = rest === "final" ? batch.records : batch.records.subarray(0, batch.settled * RECORD_WIDTH);
    events.prepare(records.length / RECORD_WIDTH);
    const record = ScannedRecord.over(batch, index.symbols);
    const firstLine = cursor.line - batch.startLine;
    foldRecords(this.format, cursor.state, record, index, records, base, firstLine);
    index.hasBareTimes ||= batch.firstBareTime < (batch.records[records.length + 3] ?? batch.values.length);
    checkRowCount(events.length);
    const { origins } = cursor.generation.file;
    for (let row = firstRow; origins && row < events.length; row++) {
      const rewritten = events.lineOf(row) - 1;
      events.setLine(row, origins.line[rewritten]);
      events.time[row] ||= origins.time[rewritten] || Number.NaN;
    }
    cursor.offset = base + (rest === "final" ? batch.length : batch.resumeOffset);
    cursor.line = firstLine + (rest === "final" ? batch.lineCount : batch.resumeLine);
    if (events.length > firstRow) this.runs.add(cursor.generation, firstRow, events.length, cursor.offset);
  }
}
