import { bisect, Positions } from "../../../shared/model/table.ts";
import { EventTable, type Row } from "../../../shared/model/tables.ts";
import type { Place } from "../sources/store.ts";
import type { Matches } from "./matches.ts";

const NO_EVENTS = new EventTable();

/** One source's share of a view: its matches after any cleared part, with their context, in file order. */
export class Lane {
  readonly matches: Matches;
  count = 0;
  /** The rows, or undefined where they are simply all from `firstRow` on. Both hold until the next `sync`. */
  rows: Uint32Array | undefined;
  firstRow: Row = 0;
  readonly #context: number;
  readonly #clearedAt: Place | undefined;
  readonly #withContext = new Positions();

  constructor(matches: Matches, context: number, clearedAt: Place | undefined) {
    this.matches = matches;
    this.#context = context;
    this.#clearedAt = clearedAt;
  }

  get events(): EventTable {
    return this.matches.source.store?.index.events ?? NO_EVENTS;
  }

  /** Catches up with the matches, and returns how many of its first rows are as they were. */
  sync(): number {
    const { matches } = this;
    const unchanged = matches.takeUnchanged();
    const lastUnchanged = unchanged > 0 ? matches.rowAt(unchanged - 1) : -1;
    const before = { count: this.count, firstRow: this.firstRow };
    this.firstRow = ((this.#clearedAt && matches.source.store?.rowAt(this.#clearedAt)) ?? -1) + 1;
    const all = matches.rows && this.#context > 0 ? this.#addContext(matches.rows, unchanged) : matches.rows;
    this.rows = all?.subarray(bisect(all.length, (position) => all[position] >= this.firstRow));
    this.count = this.rows?.length ?? this.events.length - this.firstRow;
    return this.firstRow === before.firstRow ? Math.min(before.count, this.positionOf(lastUnchanged + 1)) : 0;
  }

  rowAt(position: number): Row {
    return this.rows ? this.rows[position] : this.firstRow + position;
  }

  /** How many of its rows come before this one. */
  positionOf(row: Row): number {
    return bisect(this.count, (position) => this.rowAt(position) >= row);
  }

  isContext(row: Row): boolean {
    return this.#context > 0 && this.matches.rowAt(this.matches.positionOf(row)) !== row;
  }

  #addContext(matched: Uint32Array, unchanged: number): Uint32Array {
    const rows = this.#withContext;
    const keptTo = unchanged > 0 ? matched[unchanged - 1] : -1;
    rows.length = bisect(rows.length, (position) => rows.at[position] > keptTo);
    let next = keptTo + 1;
    for (const match of matched.subarray(Math.max(0, unchanged - 1))) {
      const end = Math.min(match + this.#context + 1, this.events.length);
      for (next = Math.max(next, match - this.#context); next < end; next++) rows.push(next);
    }
    return rows.all;
  }
}
