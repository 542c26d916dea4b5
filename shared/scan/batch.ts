import { bisect } from "../model/table.ts";

/** The records of one chunk. Offsets count from the chunk's start. */
export interface Batch {
  /** Lines count from where the scan began. This is 0, unless `fromOffset` has cut records off. */
  startLine: number;
  length: number;
  lineCount: number;
  /** Four numbers a record: its offset, its line, and where its layout and its first value stand. */
  records: Uint32Array;
  layouts: Int32Array;
  values: Float64Array;
  symbols: string[];
  /** A place in `values` of the first record whose time names no zone. */
  firstBareTime: number;
  /** How many records are final. Later bytes may change the others, so reading resumes at the first of those. */
  settled: number;
  resumeOffset: number;
  resumeLine: number;
}

export const RECORD_WIDTH = 4;

/** The records that start at `offset` or later, if there are any. */
export function fromOffset(batch: Batch, offset: number): Batch | undefined {
  const skipped = bisect(batch.records.length / RECORD_WIDTH, (at) => batch.records[at * RECORD_WIDTH] >= offset);
  const records = batch.records.subarray(skipped * RECORD_WIDTH);
  return records.length > 0
    ? { ...batch, records, startLine: records[1], settled: batch.settled - skipped }
    : undefined;
}

/** Room for a batch that is used again and again, which spares a copy between threads and most of the garbage. */
export interface Tray {
  records: Uint32Array<ArrayBuffer>;
  values: Float64Array<ArrayBuffer>;
}

/** A batch that outgrows its tray moves to arrays of its own. */
export function trayFor(bytes: number, Room: new (bytes: number) => ArrayBufferLike): Tray {
  const length = (Math.ceil(bytes / 48) + 1) * RECORD_WIDTH;
  const room = new Room(length * 12) as ArrayBuffer;
  return { values: new Float64Array(room, 0, length), records: new Uint32Array(room, length * 8) };
}
