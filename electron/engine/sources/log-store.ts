import { statSync } from "node:fs";
import { CONFIDENT, type LogFormat } from "../../../shared/formats/format.ts";
import { detectFormat } from "../../../shared/formats/index.ts";
import type { EventIndex } from "../../../shared/model/event-index.ts";
import type { Fields } from "../../../shared/model/json.ts";
import { Symbols } from "../../../shared/model/symbols.ts";
import { bisect } from "../../../shared/model/table.ts";
import type { Row } from "../../../shared/model/tables.ts";
import type { Sought } from "../../../shared/query/syntax.ts";
import { parseRecord, trimRecord } from "../../../shared/scan/record.ts";
import { hasRegex, JOBS } from "../workers/jobs.ts";
import { Indexer, type Scanning } from "./indexer.ts";
import { LogFile } from "./log-file.ts";
import type { Place, Progress, Store } from "./store.ts";

/** One of the files that have borne the source's name. */
interface Generation {
  number: number;
  file: LogFile;
  /** Infinite until indexing reaches it. */
  firstRow: Row;
}

/** Even a sure format is looked at again until there is this much to judge by. */
const SETTLED_SAMPLE_BYTES = 16_384;
const WIDE_SAMPLE_STRETCHES = 32;
const LINE_ALLOWANCE_BYTES = 2048;
const TEST_BATCH_BYTES = 4 << 20;
const INLINE_TEST_BYTES = 1 << 20;

/** A log, followed by name through truncation, rewriting and rotation. */
export class LogStore implements Store {
  readonly #path: string;
  readonly #chosenFormat: LogFormat | undefined;
  readonly #scanning: Scanning;
  readonly #symbols = new Symbols();
  #generations: Generation[] = [];
  #nextNumber = 0;
  #indexer: Indexer;
  /** The position in `#generations` that indexing has reached. */
  #reading = 0;
  /** How surely the format was detected, and how far the file has been looked at for that. */
  #judged: { score: number; file: LogFile; to: number } | undefined;

  constructor(path: string, format: LogFormat | undefined, scanning: Scanning) {
    this.#path = path;
    this.#chosenFormat = format;
    this.#scanning = scanning;
    this.#addGeneration();
    this.#indexer = this.#startOver(format ?? detectFormat("").format);
  }

  get format(): LogFormat {
    return this.#indexer.format;
  }

  get index(): EventIndex {
    return this.#indexer.index;
  }

  get bytes(): number {
    return this.#generations.reduce((sum, { file }) => sum + file.size, 0);
  }

  get encoding(): string {
    return this.#newest.file.encoding;
  }

  get wholeEvents(): number {
    const { length, grammar } = this.index.events;
    if (length === 0) return 0;
    const end = this.#endOf(length - 1);
    const lastByte = this.#generationOf(length - 1).file.text(end - 1, end);
    // A JSON object shows by itself that it is complete.
    const isWhole =
      lastByte === "\n" || (lastByte === "}" && grammar[length - 1] > 0 && this.raw(length - 1).startsWith("{"));
    return isWhole ? length : length - 1;
  }

  async refresh(progress: Progress): Promise<void> {
    if (this.#lookForChanges(progress)) this.#detect(progress);
    for (;;) {
      const { file } = this.#generations[this.#reading];
      if (this.#indexer.indexedTo < file.size) await this.#indexer.catchUp(file, progress);
      if (progress.signal.aborted || this.#reading === this.#generations.length - 1) return;
      this.#indexer.nextFile();
      this.#generations[++this.#reading].firstRow = this.index.events.length;
    }
  }

  raw(row: Row): string {
    return trimRecord(this.#generationOf(row).file.text(this.index.events.offset[row], this.#endOf(row)));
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
    return { generation: this.#generationOf(row).number, offset: this.index.events.offset[row] };
  }

  rowAt({ generation: number, offset }: Place): Row | undefined {
    const { events } = this.index;
    const generation = this.#generations.find((candidate) => candidate.number === number);
    if (!generation || generation.firstRow >= events.length) return undefined;
    const { firstRow } = generation;
    const count = this.#rowAfter(generation) - firstRow;
    const position = bisect(count, (at) => events.offset[firstRow + at] >= offset);
    return position < count && events.offset[firstRow + position] === offset ? firstRow + position : undefined;
  }

  markerAt(row: Row): string | null {
    return row > 0 && this.#generationOf(row).firstRow === row ? "new file" : null;
  }

  batchEnd(first: Row): Row {
    const { offset } = this.index.events;
    const count = this.#rowAfter(this.#generationOf(first)) - first;
    return first + bisect(count, (at) => offset[first + at] - offset[first] > TEST_BATCH_BYTES);
  }

  async test(terms: Sought[], first: Row, mask: Uint8Array<ArrayBuffer>): Promise<void> {
    const { events } = this.index;
    const end = first + mask.length;
    if (end > events.length) return;
    const offsets = new Float64Array(mask.length + 1);
    offsets.set(events.offset.subarray(first, end));
    offsets[mask.length] = this.#endOf(end - 1);
    const { fd } = this.#generationOf(first).file;
    const job = { fd, format: this.format.id, terms, offsets, grammars: events.grammar.slice(first, end), mask };
    // A regex may take its time, and must not take this thread's.
    const isQuick = offsets[mask.length] - offsets[0] < INLINE_TEST_BYTES && !terms.some(hasRegex);
    const { pool } = this.#scanning;
    // A user's search leaves this thread free to show its matches. The rules' has nothing to show until it ends.
    const isForRules = terms.some(({ type }) => type === "leak");
    mask.set(isQuick ? JOBS.test(job) : await (isForRules ? pool.runAnywhere("test", job) : pool.run("test", job)));
  }

  close(): void {
    for (const { file } of this.#generations) file.close();
  }

  get #newest(): Generation {
    return this.#generations[this.#generations.length - 1];
  }

  #addGeneration(): void {
    this.#generations.push({
      number: this.#nextNumber++,
      file: new LogFile(this.#path),
      firstRow: Number.POSITIVE_INFINITY,
    });
  }

  /** Returns whether there is anything new. */
  #lookForChanges(progress: Progress): boolean {
    // The name is looked up first: all that went to the old file before the switch is then seen below.
    const named = statSync(this.#path, { throwIfNoEntry: false });
    let isChanged = false;
    let mustStartOver = false;
    for (const [position, generation] of this.#generations.entries()) {
      const change = generation.file.look();
      isChanged ||= change !== "none";
      // A writer may go on with the old file for a while, and those lines belong before the new file's.
      mustStartOver ||= change === "grew" && position < this.#reading;
      if (change === "none" || change === "grew") continue;
      generation.number = this.#nextNumber++;
      mustStartOver = true;
      this.#judged = undefined;
      progress.notice(`The file was ${change}, and is read from its start.`);
    }

    // An empty successor may have been made ahead of time, while the writer still has the old file.
    if (named?.isFile() && named.size > 0 && !this.#newest.file.isSameFile(named)) {
      const replaced = this.#newest.file.isDeleted ? this.#newest : undefined;
      this.#addGeneration();
      this.#generations = this.#generations.filter((generation) => generation !== replaced);
      replaced?.file.close();
      this.#newest.file.look();
      progress.notice(
        replaced
          ? "The file was replaced, and is read from its start."
          : "The file was rotated. Following goes on in the new one.",
      );
      mustStartOver ||= replaced !== undefined;
      if (replaced) this.#judged = undefined;
      isChanged = true;
    }
    if (mustStartOver) {
      this.#indexer = this.#startOver(this.format);
      progress.advanced(this.bytes === 0 ? 1 : 0);
    }
    return isChanged;
  }

  #detect(progress: Progress): void {
    const { file } = this.#newest;
    // Until there is enough to judge by, all of it is judged afresh. After that, only a better claim counts.
    const judged = this.bytes < SETTLED_SAMPLE_BYTES ? undefined : this.#judged;
    if (this.#chosenFormat || file.size === 0 || (judged && judged.score >= CONFIDENT)) return;
    const from = judged?.file === file ? judged.to : 0;
    let best = detectFormat(file.sample(from, 2));
    // An app's own lines may be few among those of its libraries.
    if (best.score < CONFIDENT) best = detectFormat(file.sample(from, WIDE_SAMPLE_STRETCHES));
    const { format, score } =
      judged && judged.score >= best.score ? { format: this.format, score: judged.score } : best;
    // The last line may be half written, so it is judged again with its rest.
    if (this.bytes >= SETTLED_SAMPLE_BYTES)
      this.#judged = { score, file, to: Math.max(0, file.size - LINE_ALLOWANCE_BYTES) };
    if (format === this.format) return;
    this.#indexer = this.#startOver(format);
    progress.advanced(0);
  }

  #startOver(format: LogFormat): Indexer {
    for (const [position, generation] of this.#generations.entries())
      generation.firstRow = position === 0 ? 0 : Number.POSITIVE_INFINITY;
    this.#reading = 0;
    return new Indexer(format, this.#symbols, this.#scanning);
  }

  #generationOf(row: Row): Generation {
    return this.#generations.findLast(({ firstRow }) => firstRow <= row) ?? this.#newest;
  }

  #rowAfter(generation: Generation): Row {
    return Math.min(
      this.#generations[this.#generations.indexOf(generation) + 1]?.firstRow ?? Number.POSITIVE_INFINITY,
      this.index.events.length,
    );
  }

  #endOf(row: Row): number {
    const generation = this.#generationOf(row);
    if (row + 1 < this.#rowAfter(generation)) return this.index.events.offset[row + 1];
    return generation === this.#generations[this.#reading] ? this.#indexer.indexedTo : generation.file.size;
  }
}
