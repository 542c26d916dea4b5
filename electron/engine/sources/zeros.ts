import { readBytes } from "./bytes.ts";

// Zeros stand before the text when a file was emptied under a writer that kept its place, and after it when a writer
// reserves room ahead. Either run may be longer than any record.

const BLOCK_BYTES = 1 << 16;

export function isZeros(bytes: Buffer): boolean {
  // The bytes are all alike if they equal themselves shifted by one.
  return !bytes[0] && bytes.subarray(1).equals(bytes.subarray(0, -1));
}

function blockAt(fd: number, start: number, limit: number): Buffer {
  return readBytes(fd, start, Math.min(limit, start + BLOCK_BYTES));
}

/** The position of the first byte that is not zero, or `end`. */
export function startOfText(fd: number, end: number): number {
  for (let at = 0; at < end; at += BLOCK_BYTES) {
    const block = blockAt(fd, at, end);
    if (!isZeros(block)) return at + block.findIndex((byte) => byte !== 0);
  }
  return end;
}

/** The position after the last byte before `end` that is not zero, or 0. */
export function endOfText(fd: number, end: number): number {
  for (let to = end; to > 0; to -= BLOCK_BYTES) {
    const from = Math.max(0, to - BLOCK_BYTES);
    const block = readBytes(fd, from, to);
    if (!isZeros(block)) return from + block.findLastIndex((byte) => byte !== 0) + 1;
  }
  return 0;
}

/** The same where the text was known to end at `from`, without reading all the room that is still free. */
export function endOfGrownText(fd: number, from: number, end: number): number {
  let at = from;
  while (at < end && !isZeros(blockAt(fd, at, end))) at += BLOCK_BYTES;
  return endOfText(fd, Math.min(at, end));
}
