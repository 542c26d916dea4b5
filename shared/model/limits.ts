/** A fault of the input or the request, worded for the user. Any other error is a fault of ours. */
export class InputError extends Error {}

/** The source cannot be read just now, but may be at the next try. */
export class Unavailable extends InputError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const MAX_RECORD_BYTES = 256 * 1024 * 1024;
export const MAX_JSON_DEPTH = 500;
/** Distinct kinds, names and conversation ids in one source. */
export const MAX_SYMBOLS = 8_000_000;
