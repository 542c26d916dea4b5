import { closeSync, openSync, statSync } from "node:fs";
import { formatById, LOG_FORMATS } from "../../../shared/formats/index.ts";
import { isUrl } from "../../../shared/model/address.ts";
import { InputError, messageOf } from "../../../shared/model/limits.ts";
import type { SourceRequest } from "../../../shared/protocol.ts";
import { DatabaseStore } from "./database-store.ts";
import type { Scanning } from "./indexer.ts";
import { readBytes } from "./log-file.ts";
import { LogStore } from "./log-store.ts";
import { ServerStore } from "./server-store.ts";
import type { Store } from "./store.ts";

const SQLITE_MAGIC = "SQLite format 3\0";

function readHeader(path: string): Buffer {
  const fd = openSync(path, "r");
  try {
    return readBytes(fd, 0, 100);
  } finally {
    closeSync(fd);
  }
}

function openServer(url: string, formatId: string | undefined, scanning: Scanning): Store {
  const format = LOG_FORMATS.find(({ id, endpoint }) => endpoint && (formatId ?? id) === id);
  if (!format?.endpoint) throw new InputError(`the format "${formatId}" cannot be read from a server`);
  return new ServerStore(url, format, format.endpoint, scanning);
}

/** Chooses by content, never by name. */
export function openStore({ path, format: formatId }: SourceRequest, scanning: Scanning): Store {
  if (isUrl(path)) return openServer(path, formatId, scanning);
  const stats = statSync(path);
  if (!stats.isFile())
    throw new InputError(stats.isDirectory() ? "this is a folder; name a file in it" : "this is not a regular file");
  const format = formatId === undefined ? undefined : formatById(formatId);
  const header = readHeader(path);
  if (header.toString("latin1").startsWith(SQLITE_MAGIC)) {
    if (format?.storage === "log")
      throw new InputError(`this is a SQLite database, and "${format.id}" is a format of logs`);
    return new DatabaseStore(path, header, format && [format]);
  }
  if (format?.storage === "database") throw new InputError("this is not a SQLite database");
  return new LogStore(path, format, scanning);
}

const REASONS: Record<string, string> = {
  ENOENT: "no such file",
  ENOTDIR: "no such file",
  EACCES: "permission denied",
  EPERM: "permission denied",
  ENOSPC: "the disk for temporary files is full",
  SQLITE_BUSY: "the database is locked by another program",
  SQLITE_CORRUPT: "the database is damaged",
  SQLITE_NOTADB: "the database is damaged",
  SQLITE_CANTOPEN: "the database cannot be opened; copy it and its -wal file to a folder that you can write to",
};

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code?.replace(/^(SQLITE_[A-Z]+)_.*/, "$1") ?? "";
}

export function reasonFor(error: unknown): string {
  return REASONS[codeOf(error)] ?? messageOf(error);
}
