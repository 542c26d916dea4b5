import { fstatSync, mkdirSync, realpathSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { EventIndex, type IndexFacts } from "../../../shared/model/event-index.ts";
import { type Column, columnsOf, Table } from "../../../shared/model/table.ts";
import { hashText } from "../../../shared/scan/interner.ts";
import { findSecrets } from "../../../shared/secrets/find.ts";
import { JOBS, type Stretch } from "../workers/jobs.ts";
import type { WorkerPool } from "../workers/pool.ts";
import { type Blank, OpenEntry, writeEntry } from "./entry.ts";
import { cacheFolder, MAX_CACHE_BYTES, trim } from "./folder.ts";

/** Stands for the code that makes an index. The build sets it. */
declare const BUILD_ID: string;

/** A smaller file is indexed in less time than anyone would notice. */
const MIN_FILE_BYTES = 64 << 20;
const STRETCH_BYTES = 1 << 20;

/** A file, and all else that its index depends on. */
export interface Subject {
  path: string;
  fd: number;
  size: number;
  /** How it is read: its format and options. */
  reading: string;
  /** From `stampOf`, before any of it was read. */
  stamp: string | undefined;
}

/** An index, and where reading goes on from. */
export interface Kept {
  index: EventIndex;
  offset: number;
  line: number;
  state: unknown;
  /** Checksums of the bytes that it was made from. There may be gaps between them. */
  stretches: Required<Stretch>[];
}

interface Facts extends Omit<Kept, "index">, Pick<Subject, "size" | "reading" | "stamp"> {
  build: string;
  index: IndexFacts;
}

/**
 * Equal stamps prove that a file has not changed, since no program can set its change time. Undefined if it changed so
 * lately that another change might not move the clock.
 */
export function stampOf(fd: number): string | undefined {
  const { dev, ino, size, mtimeMs, ctimeMs } = fstatSync(fd);
  const grainMs = ctimeMs % 1000 === 0 ? 2000 : 20;
  return Date.now() - ctimeMs > grainMs ? `${dev} ${ino} ${size} ${mtimeMs} ${ctimeMs}` : undefined;
}

function* gapsIn(stretches: readonly Stretch[], size: number): Generator<Stretch> {
  let at = 0;
  for (const { start, end } of [...stretches, { start: size, end: size }]) {
    for (; at < start; at += STRETCH_BYTES) yield { start: at, end: Math.min(start, at + STRETCH_BYTES) };
    at = end;
  }
}

/** Leaves a column on disk until it is first read. */
function defer(holder: object, name: string, load: () => Column): void {
  const set = (value: Column): Column => Object.defineProperty(holder, name, { value, writable: true })[name as never];
  Object.defineProperty(holder, name, { get: () => set(load()), set });
}

function columnsToKeep({ parts, events, usage }: EventIndex): (Column | Blank)[] {
  // Prices are written into these whenever they are asked for, so they are copied.
  const changing: Column[] = [usage.costUsd, usage.pricing];
  // Within one file these never fall, which spares looking through their zeros.
  const rising: Column[] = [events.offsetHigh, events.lineShift];
  return parts.flatMap(columnsOf).map(({ holder, column }) => {
    const length = holder instanceof Table ? holder.length : column.length;
    if (rising.includes(column) && column[length - 1] === 0) return { length, byteLength: 0 };
    return column[changing.includes(column) ? "slice" : "subarray"](0, length);
  });
}

export interface CacheOptions {
  folder?: string;
  minFileBytes?: number;
  maxBytes?: number;
  /** For a command that ends soon and reads few columns. It must be ready for `DamagedEntry`. */
  isLazy?: boolean;
}

/** The indexes of large files. Whatever goes wrong with it, a source is simply read as if there were none. */
export class IndexCache {
  readonly #options: Required<CacheOptions>;
  readonly #writes = new Set<Promise<void>>();

  constructor(options: CacheOptions = {}) {
    this.#options = {
      folder: cacheFolder(),
      minFileBytes: MIN_FILE_BYTES,
      maxBytes: MAX_CACHE_BYTES,
      isLazy: false,
      ...options,
    };
  }

  isWorthKeeping(size: number): boolean {
    return size >= this.#options.minFileBytes;
  }

  /** Undefined unless every byte that the entry was made from is still there. `isCurrent` says that no more are. */
  async load(subject: Subject, pool: WorkerPool): Promise<(Kept & { size: number; isCurrent: boolean }) | undefined> {
    let entry: OpenEntry<Facts> | undefined;
    try {
      const path = this.#pathOf(subject);
      entry = new OpenEntry<Facts>(path);
      const { build, reading, size, stamp, index: facts, ...progress } = entry.facts;
      if (build !== BUILD_ID || reading !== subject.reading || size > subject.size) return undefined;
      const isCurrent = stamp !== undefined && stamp === subject.stamp;
      if (!isCurrent && !(await this.#isIntact(subject, progress.stretches, pool))) return undefined;
      const index = EventIndex.from(facts);
      const isLazy = this.#options.isLazy && isCurrent;
      const opened = entry;
      for (const [position, { holder, name, column }] of index.parts.flatMap(columnsOf).entries()) {
        const read = (): Column => opened.column(position, column, holder instanceof Table ? holder.spare : 0);
        if (isLazy) defer(holder, name, read);
        else Object.assign(holder, { [name]: read() });
      }
      if (isLazy) entry = undefined;
      utimesSync(path, new Date(), new Date());
      return { index, ...progress, size, isCurrent };
    } catch {
      return undefined;
    } finally {
      entry?.close();
    }
  }

  /** The tables of events and steps must stay as they are until this resolves. */
  save(subject: Subject, kept: Kept): Promise<void> {
    const written = this.#write(subject, kept)
      .catch(() => {})
      .finally(() => this.#writes.delete(written));
    this.#writes.add(written);
    return written;
  }

  async finishWriting(): Promise<void> {
    await Promise.all(this.#writes);
  }

  async #write(subject: Subject, { index, stretches: known, ...progress }: Kept): Promise<void> {
    const { fd, size, reading, stamp } = subject;
    // Names and ids are the only text that an index holds.
    if (findSecrets(index.symbols.texts.join("\n")).length > 0) return;
    const gaps = Array.from(gapsIn(known, size), (gap) => ({ ...gap, checksum: JOBS.checksum({ fd, ...gap }) }));
    const stretches = [...known, ...gaps].sort((a, b) => a.start - b.start);
    const facts: Facts = { build: BUILD_ID, reading, size, stamp, index: index.facts, stretches, ...progress };
    const columns = columnsToKeep(index);
    const { folder, maxBytes } = this.#options;
    if (columns.reduce((sum, { byteLength }) => sum + byteLength, 0) > maxBytes) return;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    await writeEntry(this.#pathOf(subject), facts, columns).finally(() => trim(folder, maxBytes));
  }

  async #isIntact({ fd }: Subject, stretches: Required<Stretch>[], pool: WorkerPool): Promise<boolean> {
    const jobs = stretches.map((stretch) => ({ fd, ...stretch }));
    for await (const [{ checksum }, found] of pool.share("checksum", jobs.values()))
      if (found !== checksum) return false;
    return true;
  }

  #pathOf({ path }: Subject): string {
    return join(this.#options.folder, `${hashText(realpathSync(path)).toString(16)}.entry`);
  }
}
