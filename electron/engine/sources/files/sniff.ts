import { existsSync } from "node:fs";
import { CONFIDENT, type Format } from "../../../../shared/formats/format.ts";
import { DATABASE_FORMATS, detectFormat } from "../../../../shared/formats/index.ts";
import { isDatabaseHeader, readHead } from "../bytes.ts";
import { formatOfOpenDatabase } from "../database/database-store.ts";
import { LogFile } from "../log-file.ts";

export const SNIFFED_BYTES = 256 * 1024;
const SCHEMA_BYTES = 64 * 1024;

export interface Sniffed {
  format: Format;
  isConfident: boolean;
  /** How its text begins; empty for a database. */
  head: string;
}

/** A database's schema stands in its first pages as text, unless it is still only in the write-ahead log. */
function databaseFormatOf(path: string): Format | undefined {
  const pages = [path, `${path}-wal`].filter(existsSync).map((file) => readHead(file, SCHEMA_BYTES).toString("latin1"));
  return DATABASE_FORMATS.find(({ table, requiredColumns }) =>
    [table, ...requiredColumns].every((name) => pages.some((text) => text.includes(name))),
  );
}

async function sniffLog(path: string): Promise<Sniffed | undefined> {
  const file = new LogFile(path, undefined, SNIFFED_BYTES);
  try {
    file.look();
    await file.decodeMore();
    const head = file.sample(0, 2);
    const { format, score } = detectFormat(head);
    return file.size === 0 ? undefined : { format, isConfident: score >= CONFIDENT, head };
  } finally {
    file.close();
  }
}

/** Tells a file's format from its head. Undefined for one that is empty, is no source, or cannot be read. */
export async function sniff(path: string): Promise<Sniffed | undefined> {
  try {
    const open = formatOfOpenDatabase(path);
    if (!open && !isDatabaseHeader(readHead(path, 16))) return await sniffLog(path);
    const format = open ?? databaseFormatOf(path);
    return format && { format, isConfident: true, head: "" };
  } catch {
    return undefined;
  }
}
