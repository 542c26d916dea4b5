import { formatCount } from "./units.ts";

/** A fault of the input or the request, worded for the user. Any other error is a fault of ours. */
export class InputError extends Error {}

/** The source cannot be read just now, but may be at the next try. */
export class Unavailable extends InputError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const MAX_RECORD_BYTES = 256 * 1024 * 1024;
export const MAX_SOURCE_ROWS = 200_000_000;
export const MAX_JSON_DEPTH = 500;
/** Distinct kinds, names and conversation ids in one source. */
export const MAX_SYMBOLS = 8_000_000;
/** Blocks or tool calls in one record. Later ones are shown and searched, but make no steps. */
export const MAX_LIST_ITEMS = 10_000;
export const MAX_SOURCE_FILES = 10_000;
/** A compressed file may unpack to this much, and beyond the smaller figure only to so many times its own size. */
export const MAX_UNPACKED_BYTES = 64 * 2 ** 30;
export const FREELY_UNPACKED_BYTES = 2 ** 30;
export const MAX_UNPACKING_RATIO = 500;

export function checkRecordLength(length: number, line: number): void {
  if (length >= MAX_RECORD_BYTES)
    throw new InputError(`the record at line ${formatCount(line)} is over the limit of ${MAX_RECORD_BYTES >> 20} MiB`);
}

export function checkRowCount(rows: number): void {
  if (rows > MAX_SOURCE_ROWS)
    throw new InputError(`it has more than the limit of ${MAX_SOURCE_ROWS / 1e6} million lines; split it first`);
}
