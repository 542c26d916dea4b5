import type { EventIndex } from "../../../shared/model/event-index.ts";
import type { Fields } from "../../../shared/model/json.ts";
import { MAX_RECORD_BYTES } from "../../../shared/model/limits.ts";
import type { Row } from "../../../shared/model/tables.ts";
import type { Store } from "../sources/store.ts";

const LARGE_BYTES = 1 << 20;

/** What has been worked out of one record so far. */
interface LargeRecord {
  readonly bytes: number;
  fields?: Fields;
  raw?: string;
}

const kept = new WeakMap<EventIndex, Map<string, LargeRecord>>();

/**
 * Masking a large record takes long, so the result outlasts the reader, which each append replaces. Together they take
 * no more room than the largest record may. Undefined for a small record, and for the last, which may still grow.
 */
export function largeRecord(store: Store, row: Row, isRevealed: boolean): LargeRecord | undefined {
  const { events } = store.index;
  const bytes = row + 1 < events.length ? events.offsetOf(row + 1) - events.offsetOf(row) : 0;
  if (bytes < LARGE_BYTES || store.placeOf(row).generation !== store.placeOf(row + 1).generation) return undefined;
  const records = kept.get(store.index) ?? new Map<string, LargeRecord>();
  kept.set(store.index, records);
  const key = `${row} ${bytes} ${isRevealed}`;
  const record = records.get(key) ?? { bytes };
  records.delete(key);
  let total = records.values().reduce((sum, other) => sum + other.bytes, bytes);
  for (const [oldest, other] of records) {
    if (total <= MAX_RECORD_BYTES) break;
    records.delete(oldest);
    total -= other.bytes;
  }
  records.set(key, record);
  return record;
}
