import { isFailure, Status, StepFlag } from "../model/step.ts";
import type { SourceReader } from "../model/step-view.ts";
import type { SymbolId } from "../model/symbols.ts";
import { NO_STEP, type StepIndex } from "../model/tables.ts";
import { isCall } from "../model/totals.ts";
import { isPause, mapEach, type Work } from "../model/work.ts";
import { BAND_STARTS_MS, bandOf, type DurationFigures, durationFigures } from "./durations.ts";
import { everyStep, type StepTest } from "./scope.ts";

export interface ToolFigures extends DurationFigures {
  name: string;
  /** A result whose call was not logged is no call, though it may be timed or have failed. */
  calls: number;
  failed: number;
  unfinished: number;
}

export interface ToolTiming extends ToolFigures {
  /** One for each of `BAND_STARTS_MS`. */
  bands: { count: number; slowest: StepIndex }[];
  /** The latest of each. `NO_STEP` where there is none. */
  latest: { call: StepIndex; failed: StepIndex; unfinished: StepIndex };
}

export const UNNAMED_TOOL = "Unknown tool";

type Tally = Omit<ToolTiming, keyof DurationFigures | "name"> & { durations: number[] };

function noTally(): Tally {
  return {
    calls: 0,
    failed: 0,
    unfinished: 0,
    durations: [],
    bands: BAND_STARTS_MS.map(() => ({ count: 0, slowest: NO_STEP })),
    latest: { call: NO_STEP, failed: NO_STEP, unfinished: NO_STEP },
  };
}

/** By total time, then the most recently used first. Failed calls are timed like any other. */
export function* toolTimings(source: SourceReader, counts: StepTest = everyStep): Work<ToolTiming[]> {
  const { steps, symbols } = source.index;
  const tallies = new Map<SymbolId, Tally>();
  for (let step = 1; step < steps.length; step++) {
    if (isPause(step)) yield;
    if (!isCall(steps, step) || !counts(step)) continue;
    let tally = tallies.get(steps.name[step]);
    if (!tally) {
      tally = noTally();
      tallies.set(steps.name[step], tally);
    }
    tally.latest.call = step;
    if (steps.flags[step] & StepFlag.ToolCall) tally.calls++;
    if (isFailure(steps.status[step]) || steps.status[step] === Status.Unfinished) {
      const ending = steps.status[step] === Status.Unfinished ? "unfinished" : "failed";
      tally[ending]++;
      tally.latest[ending] = step;
    }
    const durationMs = steps.durationMs[step];
    if (Number.isNaN(durationMs)) continue;
    tally.durations.push(durationMs);
    const band = tally.bands[bandOf(durationMs)];
    if (band.count++ === 0 || durationMs > steps.durationMs[band.slowest]) band.slowest = step;
  }
  const timings = yield* mapEach(tallies, ([name, { durations, ...tally }]) => ({
    name: source.text(symbols.texts[name]) || UNNAMED_TOOL,
    ...tally,
    ...durationFigures(durations),
  }));
  return timings.sort((a, b) => (b.totalMs ?? -1) - (a.totalMs ?? -1) || b.latest.call - a.latest.call);
}
