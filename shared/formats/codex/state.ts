import type { EventIndex } from "../../model/event-index.ts";
import type { SymbolId } from "../../model/symbols.ts";
import { NO_STEP, type Row, type StepIndex } from "../../model/tables.ts";
import { type Thread, threadAt } from "../transcript/thread.ts";

export interface State extends Thread {
  model: SymbolId;
  /** When the fork was made, if this is one. */
  forkedAt: number;
  runId: number;
  isInRun: boolean;
  /** The run was read before, in the file that it is copied from. */
  isCopy: boolean;
  /** Once the file has shown these, what stands in for them in older files is ignored. */
  hasRuns: boolean;
  hasPromptEvents: boolean;
  hasUsageRecords: boolean;
  /** The response whose items are coming, and whether a result has come since the last of them. */
  openResponse: StepIndex;
  hasResults: boolean;
  /** The running totals and the last response's counts as last reported, and the entry that was counted for them. */
  totals: number[];
  last: number[];
  entry: number;
}

/** A fork stamps all that it copies within this time of its header. */
const COPYING_MS = 1000;

export function isBeingCopied({ forkedAt }: State, index: EventIndex, row: Row): boolean {
  return index.events.time[row] - forkedAt < COPYING_MS;
}

export function initialState(): State {
  return {
    ...threadAt(),
    model: 0,
    forkedAt: Number.NaN,
    runId: Number.NaN,
    isInRun: false,
    isCopy: false,
    hasRuns: false,
    hasPromptEvents: false,
    hasUsageRecords: false,
    openResponse: NO_STEP,
    hasResults: false,
    totals: [0, 0, 0, 0],
    last: [],
    entry: -1,
  };
}
