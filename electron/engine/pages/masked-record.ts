import type { Fields } from "../../../shared/model/json.ts";
import type { Row } from "../../../shared/model/tables.ts";
import type { Sought } from "../../../shared/query/syntax.ts";
import { HIDDEN, MASKABLE, maskFields, maskRaw } from "../../../shared/secrets/mask.ts";
import type { Store } from "../sources/store.ts";

const KEY_START = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----$/;
const KEY_LINE = /^\s{0,20}[A-Za-z\d+/=]{4,76}$/;
/** All lines of a key but the last are at least this long. */
const FULL_LINE_LENGTH = 64;
/** An RSA key of 8,192 bits has 100 lines. */
const MAX_KEY_LINES = 110;

/** A private key that was printed into a log of one-line records is many rows, none of which tells what it is. */
function isLineOfKey(store: Store, row: Row, { text }: Fields): boolean {
  if (typeof text !== "string" || !KEY_LINE.test(text)) return false;
  // In a list of hashes every row would be followed back in vain.
  if (/^[\da-f]{16,}$/.test(text)) return false;
  for (let before = row - 1; before >= Math.max(0, row - MAX_KEY_LINES); before--) {
    const line = store.raw(before);
    if (line.length < FULL_LINE_LENGTH || !KEY_LINE.test(line)) return KEY_START.test(line);
  }
  return false;
}

/** Finds every record that masking may change: those with a hint, and those that end as a line of a key does. */
export const MAY_BE_MASKED: Sought = { type: "regex", source: `${MASKABLE.source}|[a-z\\d+/=]\\s*$`, flags: "i" };

export function maskedFields(store: Store, row: Row): Fields {
  const fields = store.fields(row);
  return isLineOfKey(store, row, fields) ? { text: HIDDEN } : maskFields(fields);
}

export function maskedRaw(store: Store, row: Row): string {
  const fields = store.fields(row);
  return isLineOfKey(store, row, fields) ? HIDDEN : maskRaw(store.raw(row), fields);
}
