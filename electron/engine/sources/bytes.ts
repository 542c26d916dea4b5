import { closeSync, openSync, readSync } from "node:fs";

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
