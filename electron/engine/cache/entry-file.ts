import { closeSync, fstatSync, openSync, readSync, renameSync, rmSync, writev } from "node:fs";
import { promisify } from "node:util";
import { deserialize, serialize } from "node:v8";
import { InputError } from "../../../shared/model/limits.ts";
import type { Column } from "../../../shared/model/table.ts";
import { readBytes } from "../sources/bytes.ts";
import { checksumOf } from "./checksum.ts";
import { WRITING } from "./folder.ts";

// An entry is the length and checksum of its header, the header, and then each column that is not all zeros.

const PREFIX_BYTES = 28;
const ZEROS = Buffer.alloc(1 << 16);
/** One call of the system writes no more. */
const MAX_WRITE_BYTES = 2 ** 30;

interface Header<Facts> {
  facts: Facts;
  columns: { length: number; start?: number; checksum?: string }[];
}

/** The entry has been removed, so reading the source again will do. */
export class DamagedEntry extends InputError {}

function bytesOf({ buffer, byteOffset, byteLength }: Column): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function isBlank(bytes: Buffer): boolean {
  for (let at = 0; at < bytes.length; at += ZEROS.length) {
    const end = Math.min(bytes.length, at + ZEROS.length);
    if (ZEROS.compare(bytes, at, end, 0, end - at) !== 0) return false;
  }
  return true;
}

/** The parts of the file. They share the columns' memory. */
export function encodeEntry<Facts>(facts: Facts, columns: Column[]): Buffer[] {
  const parts: Buffer[] = [];
  let start = 0;
  const listed = columns.map((column) => {
    const bytes = bytesOf(column);
    if (isBlank(bytes)) return { length: column.length };
    for (let at = 0; at < bytes.length; at += MAX_WRITE_BYTES) parts.push(bytes.subarray(at, at + MAX_WRITE_BYTES));
    start += bytes.length;
    return { length: column.length, start: start - bytes.length, checksum: checksumOf(bytes) };
  });
  const header = serialize({ facts, columns: listed } satisfies Header<Facts>);
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.write(checksumOf(header), prefix.writeUInt32LE(header.length));
  return [prefix, header, ...parts];
}

/** Whole or not at all, and on another thread. */
export async function writeEntry(path: string, parts: Buffer[]): Promise<void> {
  const temporary = `${path}.${process.pid}${WRITING}`;
  const discard = (): void => rmSync(temporary, { force: true });
  const fd = openSync(temporary, "wx", 0o600);
  process.on("exit", discard);
  try {
    const { bytesWritten } = await promisify(writev)(fd, parts).finally(() => closeSync(fd));
    if (bytesWritten === parts.reduce((sum, { length }) => sum + length, 0)) renameSync(temporary, path);
  } finally {
    process.off("exit", discard);
    discard();
  }
}

/** An open entry, whose columns are read when they are asked for. */
export class EntryFile<Facts> {
  readonly facts: Facts;
  readonly #path: string;
  readonly #fd: number;
  readonly #columns: Header<Facts>["columns"];
  readonly #columnsAt: number;

  constructor(path: string) {
    this.#path = path;
    this.#fd = openSync(path, "r");
    try {
      const prefix = readBytes(this.#fd, 0, PREFIX_BYTES);
      this.#columnsAt = Math.min(PREFIX_BYTES + prefix.readUInt32LE(), fstatSync(this.#fd).size);
      const header = readBytes(this.#fd, PREFIX_BYTES, this.#columnsAt);
      this.#check(header, prefix.toString("latin1", 4));
      ({ facts: this.facts, columns: this.#columns } = deserialize(header) as Header<Facts>);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** `like` is a column of the kind that is wanted. */
  column<Kind extends Column>(position: number, like: Kind): Kind {
    const { length, start, checksum } = this.#columns[position];
    const column = new (like.constructor as new (length: number) => Kind)(length);
    if (start === undefined) return column;
    const bytes = bytesOf(column);
    for (let at = 0; at < bytes.length; at += MAX_WRITE_BYTES)
      readSync(this.#fd, bytes, at, Math.min(MAX_WRITE_BYTES, bytes.length - at), this.#columnsAt + start + at);
    this.#check(bytes, checksum);
    return column;
  }

  close(): void {
    closeSync(this.#fd);
  }

  #check(bytes: Buffer, checksum: string | undefined): void {
    if (checksumOf(bytes) === checksum) return;
    rmSync(this.#path, { force: true });
    throw new DamagedEntry("the cached index was damaged, and has been removed");
  }
}
