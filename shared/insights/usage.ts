import type { EventIndex } from "../model/event-index.ts";
import { sumUsage, type UsageTotals } from "../model/totals.ts";
import type { StepTest } from "./scope.ts";
import { type Bar, mean, overTime } from "./series.ts";

export interface UsageFigures extends UsageTotals {
  /** Those that reported what they used. */
  requests: number;
  /** Each holds the mean for one request, and the median hit rate. */
  bars: Bar<UsageTotals>[];
}

export function usageOverTime(index: EventIndex, counts: StepTest): UsageFigures {
  const { usage } = index;
  const entries: number[] = [];
  for (let entry = 0; entry < usage.length; entry++) if (counts(usage.step[entry])) entries.push(entry);
  const perRequest = (run: number[]): UsageTotals => ({
    input: mean(run, usage.input),
    cacheRead: mean(run, usage.cacheRead),
    cacheWrite: mean(run, usage.cacheWrite),
    output: mean(run, usage.output),
    costUsd: mean(run, usage.costUsd),
    cacheHitRate: sumUsage(usage, run).cacheHitRate,
  });
  return {
    ...sumUsage(usage, entries),
    requests: entries.length,
    bars: overTime(index, entries, (entry) => usage.step[entry], perRequest),
  };
}
