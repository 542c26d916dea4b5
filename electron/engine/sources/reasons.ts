import { messageOf } from "../../../shared/model/limits.ts";

const REASONS: Record<string, string> = {
  ENOENT: "no such file",
  ENOTDIR: "no such file",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EMFILE: "there are too many files to keep open; name a smaller folder",
  EADDRINUSE: "that port is in use; choose another with --port",
  ENOSPC: "the disk for temporary files is full",
  EDQUOT: "the disk for temporary files is full",
  EFBIG: "a temporary file is over the size that the system allows",
  ELOOP: "its link leads back to itself",
  SQLITE_BUSY: "the database is locked by another program",
  SQLITE_CORRUPT: "the database is damaged",
  SQLITE_NOTADB: "the database is damaged",
  SQLITE_CANTOPEN: "the database cannot be opened; copy it and its -wal file to a folder that you can write to",
};

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code?.replace(/^(SQLITE_[A-Z]+)_.*/, "$1") ?? "";
}

export function reasonFor(error: unknown): string {
  if (error instanceof RangeError && /allocat/i.test(error.message)) return "there is not enough memory to read it";
  return REASONS[codeOf(error)] ?? messageOf(error);
}
