import type { EventIndex } from "../model/event-index.ts";
import { known } from "../model/step.ts";
import type { StepIndex } from "../model/tables.ts";
import type { Work } from "../model/work.ts";

const MAX_BARS = 80;

/** Things that came one after another, as one bar of a chart. */
export interface Bar<Figures> {
  count: number;
  /** When the first and the last of them began. */
  from: number | null;
  to: number | null;
  first: StepIndex;
  figures: Figures;
}

/** A stored step has no time of its own, and takes its message's. */
function timeOf({ events, steps }: EventIndex, step: StepIndex): number {
  return Number.isNaN(steps.start[step]) ? events.time[steps.firstRow[step]] : steps.start[step];
}

/**
 * Puts items in order of time, those with none first, and cuts them into bars of equal count. Bars of equal time would
 * leave a log of a few short sessions nearly empty.
 */
export function* overTime<Figures>(
  index: EventIndex,
  items: readonly number[],
  stepOf: (item: number) => StepIndex,
  figuresOf: (items: number[]) => Figures,
  leastPerBar = 1,
): Work<Bar<Figures>[]> {
  const time = (item: number): number => timeOf(index, stepOf(item));
  const keyOf = (item: number): number => time(item) || 0;
  const isInOrder = items.every((item, at) => at === 0 || keyOf(items[at - 1]) <= keyOf(item));
  const ordered = isInOrder ? items : items.toSorted((a, b) => keyOf(a) - keyOf(b));
  const perBar = Math.max(leastPerBar, Math.ceil(items.length / MAX_BARS));
  const bars: Bar<Figures>[] = [];
  for (let start = 0; start < items.length; start += perBar) {
    yield;
    const run = ordered.slice(start, start + perBar);
    bars.push({
      count: run.length,
      from: known(time(run[0])),
      to: known(time(run[run.length - 1])),
      first: stepOf(run[0]),
      figures: figuresOf(run),
    });
  }
  return bars;
}

/** Of the items that have the figure. */
export function mean(items: readonly number[], column: Float64Array): number | null {
  let total = 0;
  let count = 0;
  for (const item of items) {
    if (Number.isNaN(column[item])) continue;
    total += column[item];
    count++;
  }
  return count === 0 ? null : total / count;
}
