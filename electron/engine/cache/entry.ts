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
  checksum: string;
}

interface Header<Facts> {
  facts: Facts;
  columns: { length: number; place?: Place }[];
}

/** The bytes of each file, by its name. They share the columns' memory. */
export type EncodedEntry = { name: string; parts: Buffer[] }[];

/** The entry has been removed, so reading the source again will do. */
export class DamagedEntry extends InputError {}

function bytesOf({ buffer, byteOffset, byteLength }: Column): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

export function encodeEntry<Facts>(facts: Facts, columns: Column[]): EncodedEntry {
  const files: EncodedEntry = COLUMN_FILES.map((name) => ({ name, parts: [] }));
  const listed = columns.map((column) => {
    const bytes = bytesOf(column);
    if (isZeros(bytes)) return { length: column.length };
    const sizes = files.map(({ parts }) => lengthOf(parts));
    const start = Math.min(...sizes);
    const file = sizes.indexOf(start);
    files[file].parts.push(bytes);
    return { length: column.length, place: { file, start, checksum: checksumOf(bytes) } };
  });
  const header = serialize({ facts, columns: listed } satisfies Header<Facts>);
  return [...files, { name: HEADER, parts: [Buffer.from(checksumOf(header)), header] }];
}

export function lengthOf(parts: Buffer[]): number {
  return parts.reduce((sum, { length }) => sum + length, 0);
}

/** In one call, which goes on while this thread is busy. */
async function writeParts(path: string, parts: Buffer[]): Promise<void> {
  const fd = openSync(path, "wx", 0o600);
  const { bytesWritten } = await promisify(writev)(fd, parts).finally(() => closeSync(fd));
  if (bytesWritten < lengthOf(parts)) throw new Error("the disk is full");
}

/** Whole or not at all, and on other threads. */
export async function writeEntry(path: string, files: EncodedEntry): Promise<void> {
  const temporary = `${path}.${process.pid}${WRITING}`;
  const discard = (): void => remove(temporary);
  mkdirSync(temporary, { mode: 0o700 });
  process.on("exit", discard);
  try {
    await Promise.all(files.map(({ name, parts }) => writeParts(join(temporary, name), parts)));
    remove(path);
    renameSync(temporary, path);
  } finally {
    process.off("exit", discard);
    discard();
  }
}

/** An open entry, whose columns are read when they are asked for. */
export class OpenEntry<Facts> {
  readonly facts: Facts;
  readonly #path: string;
  readonly #fds: number[] = [];
  readonly #columns: Header<Facts>["columns"];

  constructor(path: string) {
    this.#path = path;
    try {
      const stored = readFileSync(join(path, HEADER));
      const header = stored.subarray(CHECKSUM_BYTES);
      for (const name of COLUMN_FILES) this.#fds.push(openSync(join(path, name), "r"));
      this.#check(header, stored.toString("latin1", 0, CHECKSUM_BYTES));
      ({ facts: this.facts, columns: this.#columns } = deserialize(header) as Header<Facts>);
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
