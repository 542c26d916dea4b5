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

export function foldTokenCount(state: State, record: ScannedRecord, index: EventIndex): undefined {
  const before = state.totals;
  const totals = TOTAL.map((field) => record.number(field) || 0);
  // The event is sent again with each update of the rate limits, and after a compaction.
  const hasTotals = record.has(F.totalInput);
  if (hasTotals ? totals.every((total, at) => total === before[at]) : !record.has(F.input)) return;
  if (hasTotals) state.totals = totals;
  if (state.isCopy || state.hasUsageRecords) return;
  const wasReset = totals.some((total, at) => total < before[at]);
  const grown = totals.map((total, at) => (wasReset ? total : total - before[at]));
  count(state, record, index, record.has(F.input) ? LAST.map((field) => record.number(field)) : grown, false);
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
