import { closeSync, mkdirSync, openSync, readFileSync, readSync, renameSync, rmSync, writev } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { deserialize, serialize } from "node:v8";
import { InputError } from "../../../shared/model/limits.ts";
import type { Column } from "../../../shared/model/table.ts";
import { isZeros } from "../sources/zeros.ts";
import { CHECKSUM_LENGTH, checksumOf } from "./checksum.ts";
import { WRITING } from "./folder.ts";
import { isWorthPacking, pack, unpack } from "./packing.ts";

// An entry is a folder: a header that begins with its own checksum, and a file for each column that is not all zeros.

const HEADER = "header";
/** One call of the system reads no more. */
const MAX_READ_BYTES = 2 ** 30;

/** Stands for a column that is known to be all zeros. */
export interface Blank {
  length: number;
  byteLength: 0;
}

interface StoredColumn {
  length: number;
  file?: { checksum: string; isPacked: boolean };
}

interface Header {
  facts: Buffer;
  columns: StoredColumn[];
}

/** The entry has been removed, so reading the source again will do. */
export class DamagedEntry extends InputError {}

function bytesOf({ buffer, byteOffset, byteLength }: Column): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

function columnFile(folder: string, position: number): string {
  return join(folder, `column-${position}`);
}

/** In one call, which goes on while this thread is busy. */
async function writeFile(path: string, ...parts: Buffer[]): Promise<void> {
  const fd = openSync(path, "wx", 0o600);
  const { bytesWritten } = await promisify(writev)(fd, parts).finally(() => closeSync(fd));
  if (bytesWritten < parts.reduce((sum, { length }) => sum + length, 0)) throw new Error("the disk is full");
}

async function writeColumn(path: string, column: Column | Blank): Promise<StoredColumn> {
  const { length } = column;
  if (!ArrayBuffer.isView(column)) return { length };
  const plain = bytesOf(column);
  // Looking through zeros takes a while, so the columns that plainly hold something are started first.
  if (column.at(-1) === 0) await setImmediate();
  if (isZeros(plain)) return { length };
  const isPacked = isWorthPacking(plain);
  const bytes = isPacked ? await pack(plain) : plain;
  const [, checksum] = await Promise.all([writeFile(path, bytes), Promise.resolve(bytes).then(checksumOf)]);
  return { length, file: { checksum, isPacked } };
}

/** Whole or not at all, and mostly on other threads. `facts` is copied at once, but the columns must stay as they are. */
export async function writeEntry(path: string, facts: unknown, columns: (Column | Blank)[]): Promise<void> {
  const temporary = `${path}.${process.pid}${WRITING}`;
  const discard = (): void => remove(temporary);
  mkdirSync(temporary, { mode: 0o700 });
  process.on("exit", discard);
  try {
    const header = serialize({
      facts: serialize(facts),
      columns: await Promise.all(columns.map((column, at) => writeColumn(columnFile(temporary, at), column))),
    } satisfies Header);
    await writeFile(join(temporary, HEADER), Buffer.from(checksumOf(header)), header);
    remove(path);
    renameSync(temporary, path);
  } finally {
    process.off("exit", discard);
    discard();
  }
}

/** An open entry, whose columns are read when they are asked for, even if it has been replaced by then. */
export class OpenEntry<Facts> {
  readonly facts: Facts;
  readonly #path: string;
  readonly #fds: number[] = [];
  readonly #columns: StoredColumn[];

  constructor(path: string) {
    this.#path = path;
    try {
      const stored = readFileSync(join(path, HEADER));
      const header = stored.subarray(CHECKSUM_LENGTH);
      this.#check(header, stored.toString("latin1", 0, CHECKSUM_LENGTH));
      const { facts, columns } = deserialize(header) as Header;
      for (const [at, { file }] of columns.entries()) if (file) this.#fds[at] = openSync(columnFile(path, at), "r");
      this.facts = deserialize(facts);
      this.#columns = columns;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** `like` is a column of the kind that is wanted, and `spare` the room to leave at its end. */
  column<Kind extends Column>(position: number, like: Kind, spare: number): Kind {
    const { length, file } = this.#columns[position];
    const column = new (like.constructor as new (length: number) => Kind)(length + spare);
    const bytes = bytesOf(column.subarray(0, length));
    const fd = this.#fds[position];
    if (file?.isPacked) unpack(this.#check(readFileSync(fd), file.checksum), bytes);
    else if (file) {
      for (let at = 0; at < bytes.length; at += MAX_READ_BYTES)
        readSync(fd, bytes, at, Math.min(MAX_READ_BYTES, bytes.length - at), at);
      this.#check(bytes, file.checksum);
    }
    return column;
  }

  close(): void {
    for (const fd of Object.values(this.#fds)) closeSync(fd);
  }

  #check(bytes: Buffer, checksum: string): Buffer {
    if (checksumOf(bytes) === checksum) return bytes;
    remove(this.#path);
    throw new DamagedEntry("the cached index was damaged, and has been removed");
  }
}
