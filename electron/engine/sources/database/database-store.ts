import { crc32 } from "node:zlib";
import type { DatabaseFormat } from "../../../../shared/formats/format.ts";
import { DATABASE_FORMATS } from "../../../../shared/formats/index.ts";
import { EventIndex } from "../../../../shared/model/event-index.ts";
import { asText, type Fields } from "../../../../shared/model/json.ts";
import { InputError } from "../../../../shared/model/limits.ts";
import { addOutline } from "../../../../shared/model/outline.ts";
import type { Row, StepIndex } from "../../../../shared/model/tables.ts";
import type { Work } from "../../../../shared/model/work.ts";
import type { Sought } from "../../../../shared/query/syntax.ts";
import { Pace, paced } from "../../pace.ts";
import { guardedBy } from "../../workers/jobs.ts";
import { realPathOf } from "../bytes.ts";
import type { Place, Progress, Store } from "../store.ts";
import { Connection } from "./connection.ts";
import { type Listed, Rows } from "./rows.ts";
import { StoredRecords, type Version } from "./stored-records.ts";

interface Stored extends Listed, Version {
  /** Only of the newest rows. */
  checksum: number | undefined;
}

/** A change may leave the signature as it was, so this much of the newest rows is compared in full each time. */
const RECHECKED_BYTES = 8 << 20;
const TEST_BATCH_ROWS = 200;

const openStores = new Set<DatabaseStore>();

/** Such a file must not be read by other means: closing any descriptor of it drops this process's locks. */
export function formatOfOpenDatabase(path: string): DatabaseFormat | undefined {
  if (openStores.size === 0) return undefined;
  const real = realPathOf(path);
  return [...openStores].find(({ paths }) => paths[0] === real)?.format;
}

/** A SQLite database with a row for each conversation. A changed row replaces its conversation. */
export class DatabaseStore implements Store {
  readonly format: DatabaseFormat;
  readonly encoding = "UTF-8";
  readonly paths: string[];
  readonly damage = null;
  index = new EventIndex();
  readonly #connection: Connection;
  #version = "";
  #stored = new Map<number, Stored>();
  #byRoot = new Map<StepIndex, Stored>();
  readonly #rows: Rows;
  readonly #records: StoredRecords;

  constructor(path: string, header: Buffer, formats: readonly DatabaseFormat[] = DATABASE_FORMATS) {
    this.paths = ["", "-wal", "-shm", "-journal"].map((suffix) => realPathOf(path) + suffix);
    this.#connection = new Connection(path, header);
    try {
      const format = formats.find((candidate) => new Rows(this.#connection, candidate).fitFormat());
      if (!format)
        throw new InputError(`this SQLite database is not ${formats.map(({ name }) => `${name}'s`).join(" or ")}`);
      this.format = format;
      this.#rows = new Rows(this.#connection, format);
      this.#records = new StoredRecords(this.#rows, format);
      openStores.add(this);
    } catch (error) {
      this.#connection.close();
      throw error;
    }
  }

  get bytes(): number {
    return this.#connection.bytes;
  }

  get wholeEvents(): number {
    return this.index.events.length;
  }

  async refresh(progress: Progress): Promise<void> {
    const version = this.#connection.version();
    if (version === this.#version) return;
    const isWanted = (): boolean => !progress.signal.aborted;
    const listed = this.#rows.list();
    const isFirstRead = this.#version === "";
    const stored = new Map<number, Stored>();
    let isChanged = isFirstRead || listed.length !== this.#stored.size;
    let budget = RECHECKED_BYTES;
    const pace = new Pace();
    let shown = 0;
    for (const [position, { rowid, signature }] of listed.entries()) {
      let entry = this.#stored.get(rowid);
      const row = entry?.signature !== signature || budget > 0 ? this.#rows.read(rowid) : undefined;
      if (row) {
        const texts = Object.values(row).map(asText);
        const checksum = budget > 0 ? texts.reduce((sum, text) => crc32(text, sum), 0) : undefined;
        budget -= texts.reduce((sum, { length }) => sum + length, 0);
        if (entry?.signature !== signature || entry.checksum !== checksum) {
          const { outline, records } = this.format.outline(row);
          entry = { rowid, signature, checksum, outline };
          this.#records.keepErrors(entry, records);
          isChanged = true;
        }
      }
      if (entry) stored.set(rowid, entry);
      if (!pace.isPauseDue) continue;
      // Showing what there is each time it has doubled costs no more than showing it all once more.
      if (isFirstRead && stored.size > shown * 2) {
        shown = stored.size;
        await paced(this.#rebuild(stored, progress, position / listed.length), isWanted);
      }
      if (isFirstRead) progress.advanced(position / listed.length);
      await pace.pause();
      if (!isWanted()) return;
    }
    if (isChanged) await paced(this.#rebuild(stored, progress, 1), isWanted);
    if (isWanted()) this.#version = version;
  }

  raw(row: Row): string {
    return this.#records.text(...this.#locate(row));
  }

  fields(row: Row): Fields {
    return this.#records.at(...this.#locate(row)).fields;
  }

  header(conversation: StepIndex): Fields {
    return this.#byRoot.get(conversation)?.outline.header ?? {};
  }

  generations(): number[] {
    return [...this.index.conversations.keys()];
  }

  placeOf(row: Row): Place {
    return { generation: this.index.steps.name[this.#rootOf(row)], offset: this.index.events.offsetOf(row) };
  }

  rowAt({ generation, offset }: Place): Row | undefined {
    const root = this.index.conversations.get(generation);
    const exists = root !== undefined && offset < (this.#byRoot.get(root)?.outline.events.length ?? 0);
    return exists ? this.index.steps.firstRow[root] + offset : undefined;
  }

  fileOf(): null {
    return null;
  }

  markerAt(): null {
    return null;
  }

  batchEnd(first: Row): Row {
    return Math.min(first + TEST_BATCH_ROWS, this.index.events.length);
  }

  async test(term: Sought, first: Row, mask: Uint8Array): Promise<void> {
    const passes = this.#records.testFor(term);
    const wanted = mask.subarray(0, Math.max(0, this.index.events.length - first));
    guardedBy(term, () => {
      for (const at of wanted.keys()) if (wanted[at] === 1) wanted[at] = Number(passes(...this.#locate(first + at)));
    });
  }

  close(): void {
    openStores.delete(this);
    this.index = new EventIndex();
    this.#connection.close();
  }

  *#rebuild(stored: Map<number, Stored>, progress: Progress, share: number): Work<void> {
    const index = new EventIndex(this.index.symbols);
    for (const table of ["events", "steps"] as const) index[table].reserve(this.index[table].length * 1.1);
    const byRoot = new Map<StepIndex, Stored>();
    for (const entry of [...stored.values()].reverse()) {
      byRoot.set(addOutline(index, entry.outline), entry);
      yield;
    }
    this.#stored = new Map(stored);
    this.#byRoot = byRoot;
    this.index = index;
    this.#records.keepOnly((version) => stored.get(version.rowid) === version);
    progress.advanced(share);
  }

  #rootOf(row: Row): StepIndex {
    return this.index.steps.conversation[this.index.events.step[row]];
  }

  #locate(row: Row): [version: Version | undefined, position: number] {
    return [this.#byRoot.get(this.#rootOf(row)), this.index.events.offsetOf(row)];
  }
}
