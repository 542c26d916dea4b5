import { basename, relative } from "node:path";
import type { LogFormat } from "../../../shared/formats/format.ts";
import { EventIndex } from "../../../shared/model/event-index.ts";
import type { Fields } from "../../../shared/model/json.ts";
import { InputError, MAX_SOURCE_FILES } from "../../../shared/model/limits.ts";
import { bisect } from "../../../shared/model/table.ts";
import type { Row } from "../../../shared/model/tables.ts";
import { formatCount } from "../../../shared/model/units.ts";
import type { Sought } from "../../../shared/query/syntax.ts";
import { parseRecord, trimRecord } from "../../../shared/scan/record.ts";
import { Pace } from "../pace.ts";
import { hasRegex, JOBS } from "../workers/jobs.ts";
import type { Members } from "./files/members.ts";
import { FirstReading } from "./first-reading.ts";
import { FormatJudge } from "./format-judge.ts";
import { type Cursor, Indexer, type Scanning } from "./indexer.ts";
import { LogFile } from "./log-file.ts";
import type { Place, Progress, Store, Threads } from "./store.ts";
import { type Generation, Outcome, Strand, type StrandOwner } from "./strand.ts";

const TEST_BATCH_BYTES = 4 << 20;
const INLINE_TEST_BYTES = 1 << 20;

/** A log, with the files that belong to it. Each is followed by name, and all are folded into one index. */
export class LogStore implements Store {
  readonly #members: Members;
  readonly #chosenFormat: LogFormat | undefined;
  readonly #scanning: Scanning;
  readonly #judge = new FormatJudge();
  readonly #strands: Strand[] = [];
  readonly #cursors = new Map<Strand, Cursor>();
  #indexer: Indexer;
  #nextNumber = 0;
  #progress: Progress | undefined;
  #hasBeenRead = false;
  /** Since the last reading that was not stopped. */
  #isChanged = false;
  /** The index must not change while it is written to the cache. */
  #keeping: Promise<void> | undefined;

  constructor(members: Members, format: LogFormat | undefined, scanning: Scanning) {
    this.#members = members;
    this.#chosenFormat = format;
    this.#scanning = scanning;
    this.#indexer = new Indexer(format ?? this.#judge.format, new EventIndex(), scanning);
    if (members.named) this.#strands.push(new Strand([...(members.earlier ?? []), members.named], this.#owner, true));
  }

  get format(): LogFormat {
    return this.#indexer.format;
  }

  get index(): EventIndex {
    return this.#indexer.index;
  }

  get bytes(): number {
    return this.#generations.reduce((sum, { file }) => sum + file.length, 0);
  }

  get encoding(): string {
    return this.#strands[0]?.newest.file.encoding ?? "UTF-8";
  }

  get paths(): string[] {
    return this.#generations.map(({ path }) => path);
  }

  get damage(): string | null {
    const damaged = this.#generations.find(({ file }) => file.damage);
    const name = damaged && this.#nameOf(damaged);
    return damaged
      ? `${name ? `${name}: ` : ""}${damaged.file.damage}.`
      : (this.#strands.find(({ trouble }) => trouble)?.trouble ?? null);
  }

  get wholeEvents(): number {
    let { length } = this.index.events;
    // Each file may end in an unfinished record, and those come last.
    const least = Math.max(0, length - this.#strands.length);
    while (length > least && !this.#isWhole(length - 1)) length--;
    return length;
  }

  async refresh(progress: Progress): Promise<void> {
    await this.#keeping;
    this.#progress = progress;
    const { signal } = progress;
    // Later files first: what a sub-agent's file shows is then never ahead of the call that started it.
    const outcome = this.#strands.reduceRight((worst, strand) => Math.max(worst, strand.look()), 0);
    if (outcome === Outcome.Replaced) this.#judge.forget();
    if (outcome >= Outcome.Changed) this.#startOver(this.format);
    this.#isChanged ||= outcome !== Outcome.None;
    for (let position = 0, pace = new Pace(); !signal.aborted; position++) {
      if (position === this.#strands.length && !(await this.#addMembers())) break;
      await this.#catchUp(this.#strands[position], progress);
      if (this.#strands.length === 1 || !pace.isPauseDue) continue;
      if (this.#isChanged) progress.advanced(this.#share());
      await pace.pause();
    }
    if (signal.aborted || !this.#isChanged) return;
    this.#isChanged = false;
    this.#indexer.draft([...this.#cursors.values()]);
    progress.advanced(1);
  }

  raw(row: Row): string {
    return trimRecord(this.#fileOf(row).text(this.index.events.offsetOf(row), this.#endOf(row)));
  }

  fields(row: Row): Fields {
    return parseRecord(this.raw(row), this.format.grammars[this.index.events.grammar[row] - 1]);
  }

  header(): Fields {
    return {};
  }

  generations(): number[] {
    return this.#generations.map(({ number }) => number);
  }

  placeOf(row: Row): Place {
    return { generation: this.#indexer.runs.of(row).generation.number, offset: this.index.events.offsetOf(row) };
  }

  rowAt({ generation, offset }: Place): Row | undefined {
    const run = this.#indexer.runs.all.find((one) => one.generation.number === generation && offset < one.endOffset);
    if (!run) return undefined;
    const { events } = this.index;
    const row = run.firstRow + bisect(run.endRow - run.firstRow, (at) => events.offsetOf(run.firstRow + at) >= offset);
    return row < run.endRow && events.offsetOf(row) === offset ? row : undefined;
  }

  fileOf(row: Row): string | null {
    return row < this.index.events.length ? this.#nameOf(this.#indexer.runs.of(row).generation) : null;
  }

  markerAt(row: Row): string | null {
    const { firstRow, generation } = this.#indexer.runs.of(row);
    if (row !== firstRow || row === 0) return null;
    return this.#indexer.runs.of(row - 1).generation.path === generation.path ? "new file" : basename(generation.path);
  }

  batchEnd(first: Row): Row {
    const { events } = this.index;
    const count = this.#indexer.runs.of(first).endRow - first;
    return first + bisect(count, (at) => events.offsetOf(first + at) - events.offsetOf(first) > TEST_BATCH_BYTES);
  }

  async test(term: Sought, first: Row, mask: Uint8Array<ArrayBuffer>, threads: Threads = "workers"): Promise<void> {
    const { events } = this.index;
    const end = first + mask.length;
    if (end > events.length || end > this.#indexer.runs.of(first).endRow) return;
    const offsets = events.offsetsFrom(first, mask.length + 1);
    offsets[mask.length] = this.#endOf(end - 1);
    const { fd } = this.#fileOf(first);
    const job = { fd, format: this.format.id, term, offsets, grammars: events.grammar.slice(first, end), mask };
    // A regex may take its time, and must not take this thread's.
    const isQuick = offsets[mask.length] - offsets[0] < INLINE_TEST_BYTES && !hasRegex(term);
    const { pool } = this.#scanning;

    mask.set(
      isQuick ? JOBS.test(job) : await (threads === "any" ? pool.runAnywhere("test", job) : pool.run("test", job)),
    );
  }

  close(): void {
    for (const { file } of this.#generations) file.close();
    this.#indexer = new Indexer(this.format, new EventIndex(), this.#scanning);
  }

  readonly #owner: StrandOwner = {
    nextNumber: () => this.#nextNumber++,
    notice: (text) => this.#progress?.notice(text),
    open: (path) => ({
      number: this.#nextNumber++,
      path,
      file: new LogFile(path, this.#chosenFormat, this.#members.byteLimit),
    }),
  };

  get #generations(): Generation[] {
    return this.#strands.flatMap(({ generations }) => generations);
  }

  /** Returns whether there were any. */
  async #addMembers(): Promise<boolean> {
    const found = await this.#members.findMore(this.format);
    if (this.#strands.length + found.length > MAX_SOURCE_FILES)
      throw new InputError(`it has more than the limit of ${formatCount(MAX_SOURCE_FILES)} files`);
    const before = this.#strands.length;
    for (const paths of found) {
      const strand = new Strand(paths, this.#owner);
      if (strand.generations.length === 0) continue;
      this.#strands.push(strand);
      strand.look();
    }
    return this.#strands.length > before;
  }

  async #catchUp(strand: Strand, progress: Progress): Promise<void> {
    while (!progress.signal.aborted) {
      const generation = strand.generations[strand.reading];
      const { file } = generation;
      const isNewest = generation === strand.newest;
      const last = this.#cursors.get(strand);
      if (isNewest && file.isDecoded && last?.generation === generation && last.version === file.version) break;
      this.#isChanged = true;
      if (!file.isDecoded) await file.decodeMore();
      if (strand === this.#strands[0] && !this.#chosenFormat && this.#hasOtherFormat(file)) continue;
      await this.#keeping;
      const first = await this.#beginFirstReading(strand);
      const cursor = this.#cursorAt(strand, generation);
      cursor.stretches = first && (cursor.stretches ?? []);
      const isPassed = !isNewest && file.isDecoded;
      const report = (): void => progress.advanced(this.#share());
      if (!first || cursor.version !== file.version)
        await this.#indexer.catchUp(cursor, isPassed ? "final" : "later", progress.signal, report);
      if (!progress.signal.aborted) this.#keeping = first?.keep(this.#indexer, cursor);
      if (isPassed && !progress.signal.aborted) strand.reading++;
      if (!file.isDecoded) report();
    }
  }

  /** Only a single file that the user named is cached, and only when the source is opened. */
  async #beginFirstReading(strand: Strand): Promise<FirstReading | undefined> {
    const isFirst = !this.#hasBeenRead && this.#members.named !== undefined && strand.generations.length === 1;
    this.#hasBeenRead = true;
    const reading = isFirst ? FirstReading.of(strand.newest, this.format, this.#scanning) : undefined;
    const resumed = await reading?.resume(this.format);
    if (resumed) {
      this.#indexer = resumed.indexer;
      this.#cursors.set(strand, resumed.cursor);
    }
    return reading;
  }

  #cursorAt(strand: Strand, generation: Generation): Cursor {
    const before = this.#cursors.get(strand);
    if (before?.generation === generation) return before;
    // A rotated file's writer goes on where it was.
    const cursor = {
      generation,
      offset: generation.file.start,
      line: 1,
      state: before ? before.state : this.format.initialState(),
    };
    this.#cursors.set(strand, cursor);
    return cursor;
  }

  #hasOtherFormat(file: LogFile): boolean {
    const bytes = this.#strands[0].generations.reduce((sum, { file: { size } }) => sum + size, 0);
    const format = file === this.#strands[0].newest.file ? this.#judge.judge(file, bytes) : this.format;
    if (format === this.format) return false;
    this.#startOver(format);
    return true;
  }

  #startOver(format: LogFormat): void {
    for (const strand of this.#strands) strand.reading = 0;
    this.#cursors.clear();
    this.#indexer = new Indexer(format, new EventIndex(this.index.symbols), this.#scanning);
    this.#progress?.advanced(0);
  }

  /** How much of the bytes on disk is indexed. It stays below 1 until the draft is there too. */
  #share(): number {
    let done = 0;
    for (const [{ generations, reading }, { generation, offset }] of this.#cursors) {
      done += generation.file.lengthOf(offset);
      for (const passed of generations.slice(0, reading)) if (passed !== generation) done += passed.file.length;
    }
    return Math.min(0.999, done / (this.bytes || 1));
  }

  #nameOf({ path }: Generation): string | null {
    return path === this.#members.named ? null : relative(this.#members.folder, path);
  }

  #fileOf(row: Row): LogFile {
    return this.#indexer.runs.of(row).generation.file;
  }

  #endOf(row: Row): number {
    const { endRow, endOffset } = this.#indexer.runs.of(row);
    return row + 1 < endRow ? this.index.events.offsetOf(row + 1) : endOffset;
  }

  #isWhole(row: Row): boolean {
    const end = this.#endOf(row);
    const lastByte = this.#fileOf(row).text(end - 1, end);
    if (lastByte === "\n" || end < this.#fileOf(row).size) return true;
    // A JSON object shows by itself that it is complete.
    return lastByte === "}" && this.index.events.grammar[row] > 0 && this.raw(row).startsWith("{");
  }
}
