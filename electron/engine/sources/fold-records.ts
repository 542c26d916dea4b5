import type { LogFormat } from "../../../shared/formats/format.ts";
import type { EventIndex } from "../../../shared/model/event-index.ts";
import { RECORD_WIDTH } from "../../../shared/scan/batch.ts";
import type { Field } from "../../../shared/scan/fields.ts";
import type { ScannedRecord } from "../../../shared/scan/scanned-record.ts";

/** The keys of the records that the fold comes to next. */
const keysAhead = new Int32Array(256);
const AHEAD = keysAhead.length * RECORD_WIDTH;

function expectKeys(key: Field, record: ScannedRecord, index: EventIndex, records: Uint32Array): void {
  for (let at = 0; at < records.length; at += RECORD_WIDTH) {
    record.moveTo(0, records[at + 2], records[at + 3]);
    keysAhead[at / RECORD_WIDTH] = record.number(key);
  }
  index.expect(keysAhead);
}

/** It takes only what is always of one shape, so that it is compiled once. */
export function foldRecords(
  { fold, keyField }: LogFormat,
  state: unknown,
  record: ScannedRecord,
  index: EventIndex,
  records: Uint32Array,
  base: number,
  firstLine: number,
): void {
  const { events } = index;
  for (let at = 0; at < records.length; at += RECORD_WIDTH) {
    if (keyField && at % AHEAD === 0) expectKeys(keyField, record, index, records.subarray(at, at + AHEAD));
    const row = events.length++;
    events.place(row, base + records[at], firstLine + records[at + 1]);
    record.moveTo(row, records[at + 2], records[at + 3]);
    events.grammar[row] = record.grammar + 1;
    if (record.grammar < 0) index.markUnparsed(row);
    else fold(state, record, index);
  }
}
