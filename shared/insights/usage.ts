import type { EventIndex } from "../model/event-index.ts";
import { sumUsage, type UsageTotals } from "../model/totals.ts";
import type { Work } from "../model/work.ts";
import type { StepTest } from "./scope.ts";
import { type Bar, mean, overTime } from "./series.ts";

export interface UsageFigures extends UsageTotals {
  /** Those that reported what they used. */
  requests: number;
  /** Each holds the mean for one request, and the median hit rate. */
  bars: Bar<UsageTotals>[];
  /** Set where a source prices a whole answer rather than each of its requests. Only their cost is the answer's. */
  answerBars: Bar<UsageTotals>[] | null;
}

export function* usageOverTime(index: EventIndex, counts: StepTest): Work<UsageFigures> {
  const { usage } = index;
  const entries: number[] = [];
  for (let entry = 0; entry < usage.length; entry++) if (counts(usage.step[entry])) entries.push(entry);
  const perRequest = (run: number[]): UsageTotals => ({
    ...sumUsage(usage, run),
    input: mean(run, usage.input),
    cacheRead: mean(run, usage.cacheRead),
    cacheWrite: mean(run, usage.cacheWrite),
    output: mean(run, usage.output),
    costUsd: mean(run, usage.costUsd),
  });
  const barsOf = (charted: number[]): Work<Bar<UsageTotals>[]> =>
    overTime(index, charted, (entry) => usage.step[entry], perRequest);
  const isPricedEarlier = (entry: number): boolean =>
    Number.isNaN(usage.costUsd[entry]) && usage.step[entry] === usage.step[entry - 1];
  return {
    ...sumUsage(usage, entries),
    requests: entries.length,
    bars: yield* barsOf(entries),
    answerBars: entries.some(isPricedEarlier)
      ? yield* barsOf(entries.filter((entry) => !isPricedEarlier(entry)))
      : null,
  };
}
