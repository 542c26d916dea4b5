import type { LogFormat } from "../../../shared/formats/format.ts";
import { type Subject, stampOf } from "../cache/index-cache.ts";
import { type Cursor, Indexer, type Scanning } from "./indexer.ts";
import type { Generation } from "./strand.ts";

/** A cached index is written again once this share of its file is not in it. */
const STALE_SHARE = 0.02;

/** The first reading of a large file: it starts from the cached index if there is one, and leaves one behind. */
export class FirstReading {
  readonly #generation: Generation;
  readonly #scanning: Scanning;
  readonly #subject: Subject;
  #isKept = false;

  private constructor(generation: Generation, format: LogFormat, scanning: Scanning) {
    const { path, file } = generation;
    this.#generation = generation;
    this.#scanning = scanning;
    this.#subject = {
      path,
      fd: file.fd,
      size: file.size,
      reading: `${format.id} ${scanning.zone === "local" ? Intl.DateTimeFormat().resolvedOptions().timeZone : scanning.zone}`,
      stamp: file.isAsSeen ? stampOf(file.fd) : undefined,
    };
  }

  /** Undefined for a file that is not worth it, whose text lies in a temporary one, or whose steps are linked afterwards. */
  static of(generation: Generation, format: LogFormat, scanning: Scanning): FirstReading | undefined {
    const { file } = generation;
    return file.isPlain && !format.link && scanning.cache?.isWorthKeeping(file.size)
      ? new FirstReading(generation, format, scanning)
      : undefined;
  }

  async resume(format: LogFormat): Promise<{ indexer: Indexer; cursor: Cursor } | undefined> {
    const kept = await this.#scanning.cache?.load(this.#subject, this.#scanning.pool);
    if (!kept) return undefined;
    const { index, isCurrent, size: keptSize, ...progress } = kept;
    const { size } = this.#subject;
    // An entry that had to be checked, though nothing was added, is written again to spare the next reader that.
    this.#isKept = isCurrent || (size > keptSize && size - progress.offset < size * STALE_SHARE);
    const version = isCurrent ? this.#generation.file.version : undefined;
    const cursor = { generation: this.#generation, version, ...progress };
    return { indexer: Indexer.resumed(format, index, this.#scanning, cursor, keptSize), cursor };
  }

  /** The index must stay as it is until the promise resolves, which it always does. */
  keep(indexer: Indexer, cursor: Cursor): Promise<void> | undefined {
    if (this.#isKept || indexer.index.events.length === 0) return undefined;
    // With the draft in it, the next reader need not load every column to add that.
    indexer.draft([cursor]);
    const { offset, line, state, stretches = [] } = cursor;
    return this.#scanning.cache?.save(this.#subject, { index: indexer.index, offset, line, state, stretches });
  }
}
