import type { SymbolId } from "./symbols.ts";
import type { StepIndex } from "./tables.ts";

/** What an index counts beside its tables. */
export interface Tallies {
  unparsed: number;
  asides: number;
  hasBareTimes: boolean;
}

/** How to take back the records that may still change. It is plain data, so that it can be cached with its index. */
export interface Draft {
  /** As they were before it. Tables go by their position in the index, where that of events is first. */
  lengths: number[];
  tallies: Tallies;
  /** What it overwrote, oldest first. */
  entries: { table: number; position: number; values: number[] }[];
  keys: [key: number, step: StepIndex][];
  /** Those that it began. */
  conversations: SymbolId[];
}
