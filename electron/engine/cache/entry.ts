import { closeSync, mkdirSync, openSync, readFileSync, readSync, renameSync, rmSync, writev } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { deserialize, serialize } from "node:v8";
import { InputError } from "../../../shared/model/limits.ts";
import type { Column } from "../../../shared/model/table.ts";
import { isZeros } from "../sources/zeros.ts";
import { checksumOf } from "./checksum.ts";
import { WRITING } from "./folder.ts";

// An entry is a folder: a header that begins with its own checksum, and files of the columns that are not all zeros.

const HEADER = "header";
/** The system lets one thread at a time write to a file, so two files take half as long. */
const COLUMN_FILES = ["columns-1", "columns-2"];
const CHECKSUM_BYTES = 24;
/** One call of the system reads no more. */
const MAX_READ_BYTES = 2 ** 30;

interface Place {
  file: number;
  start: number;
}

interface Header {
  facts: Buffer;
  columns: { length: number; place?: Place & { checksum: string } }[];
}

/** The entry has been removed, so reading the source again will do. */
export class DamagedEntry extends InputError {}

function bytesOf({ buffer, byteOffset, byteLength }: Column): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

function lengthOf(parts: Buffer[]): number {
  return parts.reduce((sum, { length }) => sum + length, 0);
}

/** In one call, which goes on while this thread is busy. */
async function writeParts(path: string, parts: Buffer[]): Promise<void> {
  const fd = openSync(path, "wx", 0o600);
  const { bytesWritten } = await promisify(writev)(fd, parts).finally(() => closeSync(fd));
  if (bytesWritten < lengthOf(parts)) throw new Error("the disk is full");
}

/** An entry that is still to be written. It shares the columns' memory. */
export class NewEntry<Facts> {
  readonly #facts: Buffer;
  readonly #columns: Column[];
  readonly #files: Buffer[][] = COLUMN_FILES.map(() => []);
  readonly #places = new Map<Column, Place>();

  constructor(facts: Facts, columns: Column[]) {
    this.#facts = serialize(facts);
    this.#columns = columns;
    // With the largest first, the files come out about equal.
    for (const column of columns.toSorted((a, b) => b.byteLength - a.byteLength)) {
      if (isZeros(bytesOf(column))) continue;
      const sizes = this.#files.map(lengthOf);
      const start = Math.min(...sizes);
      const file = sizes.indexOf(start);
      this.#files[file].push(bytesOf(column));
      this.#places.set(column, { file, start });
    }
  }

  get bytes(): number {
    return lengthOf([this.#facts, ...this.#files.flat()]);
  }

  /** Whole or not at all, and on other threads. */
  async write(path: string): Promise<void> {
    const temporary = `${path}.${process.pid}${WRITING}`;
    const discard = (): void => remove(temporary);
    mkdirSync(temporary, { mode: 0o700 });
    process.on("exit", discard);
    try {
      const writing = COLUMN_FILES.map((name, file) => writeParts(join(temporary, name), this.#files[file]));
      await Promise.all([...writing, this.#writeHeader(join(temporary, HEADER))]);
      remove(path);
      renameSync(temporary, path);
    } finally {
      process.off("exit", discard);
      discard();
    }
  }

  async #writeHeader(path: string): Promise<void> {
    const columns = this.#columns.map((column) => {
      const place = this.#places.get(column);
      return { length: column.length, place: place && { ...place, checksum: checksumOf(bytesOf(column)) } };
    });
    const header = serialize({ facts: this.#facts, columns } satisfies Header);
    await writeParts(path, [Buffer.from(checksumOf(header)), header]);
  }
}

/** An open entry, whose columns are read when they are asked for. */
export class OpenEntry<Facts> {
  readonly facts: Facts;
  readonly #path: string;
  readonly #fds: number[] = [];
  readonly #columns: Header["columns"];

  constructor(path: string) {
    this.#path = path;
    try {
      const stored = readFileSync(join(path, HEADER));
      const header = stored.subarray(CHECKSUM_BYTES);
      for (const name of COLUMN_FILES) this.#fds.push(openSync(join(path, name), "r"));
      this.#check(header, stored.toString("latin1", 0, CHECKSUM_BYTES));
      const { facts, columns } = deserialize(header) as Header;
      this.facts = deserialize(facts);
      this.#columns = columns;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** `like` is a column of the kind that is wanted, and `spare` the room to leave at its end. */
  column<Kind extends Column>(position: number, like: Kind, spare: number): Kind {
    const { length, place } = this.#columns[position];
    const column = new (like.constructor as new (length: number) => Kind)(length + spare);
    if (!place) return column;
    const bytes = bytesOf(column.subarray(0, length));
    for (let at = 0; at < bytes.length; at += MAX_READ_BYTES)
      readSync(this.#fds[place.file], bytes, at, Math.min(MAX_READ_BYTES, bytes.length - at), place.start + at);
    this.#check(bytes, place.checksum);
    return column;
  }

  close(): void {
    for (const fd of this.#fds) closeSync(fd);
  }

  #check(bytes: Buffer, checksum: string): void {
    if (checksumOf(bytes) === checksum) return;
    remove(this.#path);
    throw new DamagedEntry("the cached index was damaged, and has been removed");
  }
}
