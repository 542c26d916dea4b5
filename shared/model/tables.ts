import { Table } from "./table.ts";

/** A position in `EventTable`. It changes when a source is read anew; `EventRef` does not. */
export type Row = number;
/** A position in `StepTable`. */
export type StepIndex = number;
export const NO_STEP: StepIndex = 0;

export const EventFlag = {
  /** No record of its format: a banner, a torn line. */
  Unparsed: 1,
  /** The conversation it belongs to is a guess. */
  Inferred: 2,
  /** Shown and searched, but not what its format counts as a record: a header, metrics. */
  Aside: 4,
} as const;

const LOW_LIMIT = 2 ** 32;

/** One entry per record, in source order. The text stays on disk. Unknown times and durations are NaN. */
export class EventTable extends Table {
  offsetLow = new Uint32Array();
  // These two are mostly zeros, which take no memory: below 4 GiB, and where every line is a record.
  offsetHigh = new Uint16Array();
  lineShift = new Uint32Array();
  /** Milliseconds since 1970, or since midnight where the log has no date. */
  time = new Float64Array();
  durationMs = new Float32Array();
  kind = new Uint32Array();
  /** The module that logged it, where the format has such a thing. */
  target = new Uint32Array();
  /** The innermost step the event belongs to, and through it the conversation. */
  step = new Uint32Array();
  /** One more than the index of the on-screen message that a render event is about. */
  subject = new Uint32Array();
  level = new Uint8Array();
  status = new Uint8Array();
  flags = new Uint8Array();
  /** One more than the position of the grammar that read it. */
  grammar = new Uint8Array();

  /** Where the record starts in its file, or its place in its stored conversation. */
  offsetOf(row: Row): number {
    return this.offsetHigh[row] * LOW_LIMIT + this.offsetLow[row];
  }

  offsetsFrom(first: Row, count: number): Float64Array {
    const offsets = new Float64Array(count);
    for (let at = 0; at < count; at++) offsets[at] = this.offsetOf(first + at);
    return offsets;
  }

  /** Writes ahead into the next rows, all of which must then be added by raising `length`. */
  prepare(count: number): void {
    // A cached column is not loaded until it is touched.
    if (count === 0) return;
    this.reserve(this.length + count);
    for (const column of [this.time, this.durationMs]) column.fill(Number.NaN, this.length, this.length + count);
  }

  /** For a row that has just been added. */
  place(row: Row, offset: number, line: number): void {
    this.offsetLow[row] = offset;
    if (offset >= LOW_LIMIT) this.offsetHigh[row] = offset / LOW_LIMIT;
    if (line !== row + 1) this.setLine(row, line);
  }

  /** From 1; 0 where the source has no lines. */
  lineOf(row: Row): number {
    return (row + 1 + this.lineShift[row]) >>> 0;
  }

  setLine(row: Row, line: number): void {
    this.lineShift[row] = line - row - 1;
  }
}

/** The tree of every conversation, without its text. Siblings stand in the order they were opened. */
export class StepTable extends Table {
  parent = new Uint32Array();
  conversation = new Uint32Array();
  firstRow = new Uint32Array();
  lastRow = new Uint32Array();
  /** Where else its text is, in the format's own terms: an item within the record, or another row. */
  part = new Uint32Array();
  /** For a conversation, its id; empty for the one that gathers events with no known owner. */
  name = new Uint32Array();
  /** How it ended, in a word or two, where the status does not say enough. */
  ending = new Uint32Array();
  start = new Float64Array();
  durationMs = new Float64Array();
  kind = new Uint8Array();
  status = new Uint8Array();
  flags = new Uint16Array();
}

export const Pricing = { Pending: 0, Settled: 1, Estimated: 2 } as const;

/** One entry per model request that reported what it used. Unknown counts are NaN. */
export class UsageTable extends Table {
  step = new Uint32Array();
  /** Which request of its turn it was, from 1; 0 where the source does not say. */
  ordinal = new Uint32Array();
  input = new Float64Array();
  cacheRead = new Float64Array();
  cacheWrite = new Float64Array();
  output = new Float64Array();
  /** As recorded, or as estimated where `pricing` says so. */
  costUsd = new Float64Array();
  /** Where the source names it. */
  model = new Uint32Array();
  /** The share of `cacheWrite` that is kept for an hour, at a higher price. */
  hourWrite = new Uint32Array();
  pricing = new Uint8Array();
}

/** What was noticed for a rule while a record's values were at hand, which the other tables do not keep. */
export class ClueTable extends Table {
  rule = new Uint32Array();
  row = new Uint32Array();
  step = new Uint32Array();
  /** Which part of the record's subject it is about, and a figure. Both are in the rule's own terms. */
  item = new Uint32Array();
  detail = new Float64Array();
}
