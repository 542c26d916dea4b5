import type { EventIndex } from "../../model/event-index.ts";
import { NO_STEP } from "../../model/tables.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import { addUsage, inclusiveUsage, startResponse } from "../transcript/thread.ts";
import { F } from "./fields.ts";
import type { State } from "./state.ts";

const LAST = [F.input, F.cached, F.cacheWrite, F.output];
const TOTAL = [F.totalInput, F.totalCached, F.totalCacheWrite, F.totalOutput];

/** A response has no id: it is the items since the usage that was counted before. */
function count(
  state: State,
  record: ScannedRecord,
  index: EventIndex,
  [input, cached, written, output]: number[],
  isCorrection: boolean,
): void {
  const used = { ...inclusiveUsage(input, cached, written, output), model: state.model };
  if (isCorrection) index.replaceUsage(state.entry, used);
  else {
    if (state.openResponse === NO_STEP) startResponse(state, index, record.row, state.model);
    state.entry = addUsage(state, index, used);
  }
  index.attach(record.row, index.usage.step[state.entry]);
  state.openResponse = NO_STEP;
}

/** The event is sent again with each update of the rate limits, and after a compaction. */
function isRepeat(state: State, totals: number[], last: number[]): boolean {
  if (!totals.every(Number.isNaN))
    return totals.every((total, at) => Number.isNaN(total) || total === state.totals[at]);
  return state.openResponse === NO_STEP && last.every((used, at) => Object.is(used, state.last[at]));
}

export function foldTokenCount(state: State, record: ScannedRecord, index: EventIndex): undefined {
  const before = state.totals;
  const [stated, last] = [TOTAL, LAST].map((fields) => fields.map((field) => record.number(field)));
  const hasLast = !Number.isNaN(last[0]);
  const lacksTotal = stated.some((total, at) => Number.isNaN(total) && (at === 0 || before[at] > 0));
  // Damaged totals give no difference, and the next sound ones make up for them.
  if ((lacksTotal && !hasLast) || isRepeat(state, stated, last)) return;
  const totals = stated.map((total, at) => (Number.isNaN(total) ? before[at] + (last[at] || 0) : total));
  state.totals = totals;
  state.last = last;
  if (state.isCopy || state.hasUsageRecords) return;
  const wasReset = totals.some((total, at) => total < before[at]);
  const grown = totals.map((total, at) => (wasReset ? total : total - before[at]));
  count(state, record, index, hasLast ? last : grown, false);
}

export function foldUsageRecord(state: State, record: ScannedRecord, index: EventIndex): undefined {
  const counts = LAST.map((field) => record.number(field));
  // The first of these may come just after the older event for the same response.
  const isCorrection =
    !state.hasUsageRecords && state.openResponse === NO_STEP && index.usage.output[state.entry] === counts[3];
  state.hasUsageRecords = true;
  if (state.isCopy || index.recall(record.number(F.responseId)) !== NO_STEP) return;
  index.remember(record.number(F.responseId), state.home);
  count(state, record, index, counts, isCorrection);
}
