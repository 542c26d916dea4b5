import { closeSync, openSync, readSync, realpathSync, type Stats, statSync } from "node:fs";

/** The times of files are coarse, so one that changed this lately may change again and show the same. */
export const CLOCK_GRAIN_MS = 2000;

/** Falls short where the file does. */
export function readBytes(fd: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(end - start);
  return buffer.subarray(0, readSync(fd, buffer, 0, end - start, start));
}

export function readHead(path: string, length: number): Buffer {
  const fd = openSync(path, "r");
  try {
    return readBytes(fd, 0, length);
  } finally {
    closeSync(fd);
  }
}

export function isDatabaseHeader(head: Buffer): boolean {
  return head.toString("latin1", 0, 16) === "SQLite format 3\0";
}

/** Undefined where the reading fails: a file that is gone, or not the user's to read, must not hide the others. */
export function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function statsOf(path: string): Stats | undefined {
  return ifReadable(() => statSync(path, { throwIfNoEntry: false }));
}

/** With every link followed. A file that has no name, as the copy of a stream has none, keeps its path. */
export function realPathOf(path: string): string {
  return statsOf(path)?.nlink ? realpathSync(path) : path;
}
