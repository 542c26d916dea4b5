import { Status, StepFlag } from "../model/step.ts";
import type { SourceReader } from "../model/step-view.ts";
import type { SymbolId } from "../model/symbols.ts";
import { NO_STEP, type StepIndex, type StepTable } from "../model/tables.ts";
import { isCallOf } from "../model/totals.ts";
import type { Work } from "../model/work.ts";
import { BAND_STARTS_MS, bandOf, type DurationFigures, durationFigures } from "./durations.ts";
import { everyStep, type StepTest } from "./scope.ts";

export interface ToolFigures extends DurationFigures {
  name: string;
  /** A result whose call was not logged is no call, though it may be timed or have failed. */
  calls: number;
  failed: number;
  unfinished: number;
}

interface Band {
  count: number;
  slowest: StepIndex;
}

export interface ToolTiming extends ToolFigures {
  /** One for each of `BAND_STARTS_MS`. */
  bands(): Band[];
  /** The latest of each. `NO_STEP` where there is none. */
  latest: { call: StepIndex; failed: StepIndex; unfinished: StepIndex };
}

export const UNNAMED_TOOL = "Unknown tool";

/** One tool's calls so far. */
class Tally {
  calls = 0;
  failed = 0;
  unfinished = 0;
  timed = 0;
  readonly latest = { call: NO_STEP, failed: NO_STEP, unfinished: NO_STEP };
  /** Where its next duration goes, among those of all tools. */
  next = 0;
}

/** For each call, the one before it of the same tool, or itself if there is none. */
type Chain = Uint32Array;

function tallyCalls(steps: StepTable, counts: StepTest, tallies: Record<SymbolId, Tally>, chain: Chain): void {
  const { kind, flags, name, status, durationMs, length } = steps;
  for (let step = 1; step < length; step++) {
    if (!isCallOf(kind[step], flags[step]) || !(counts === everyStep || counts(step))) continue;
    tallies[name[step]] ??= new Tally();
    const tally = tallies[name[step]];
    chain[step] = tally.latest.call || step;
    tally.latest.call = step;
    if (flags[step] & StepFlag.ToolCall) tally.calls++;
    if (durationMs[step] >= 0) tally.timed++;
    if (status[step] <= Status.Ok) continue;
    const ending = status[step] === Status.Unfinished ? "unfinished" : "failed";
    tally[ending]++;
    tally.latest[ending] = step;
  }
}

function sortByTool(
  { name, durationMs }: StepTable,
  tallies: Record<SymbolId, Tally>,
  chain: Chain,
  durations: Float64Array,
): void {
  for (let step = 1; step < chain.length; step++)
    if (chain[step] !== NO_STEP && durationMs[step] >= 0) durations[tallies[name[step]].next++] = durationMs[step];
}

function bandsOf({ durationMs }: StepTable, chain: Chain, latest: StepIndex): Band[] {
  const bands = BAND_STARTS_MS.map(() => ({ count: 0, slowest: NO_STEP }));
  for (let step = latest, later = NO_STEP; step !== later; later = step, step = chain[step]) {
    const band = durationMs[step] >= 0 ? bands[bandOf(durationMs[step])] : undefined;
    if (band && (band.count++ === 0 || durationMs[step] >= durationMs[band.slowest])) band.slowest = step;
  }
  return bands;
}

/** By total time, then the most recently used first. Failed calls are timed like any other. */
export function* toolTimings(source: SourceReader, counts: StepTest = everyStep): Work<ToolTiming[]> {
  const { steps, symbols } = source.index;
  const tallies: Record<SymbolId, Tally> = {};
  const chain = new Uint32Array(steps.length);
  tallyCalls(steps, counts, tallies, chain);
  let total = 0;
  for (const tally of Object.values(tallies)) {
    tally.next = total;
    total += tally.timed;
  }
  const durations = new Float64Array(total);
  sortByTool(steps, tallies, chain, durations);
  const timings: ToolTiming[] = [];
  for (const [name, { calls, failed, unfinished, timed, latest, next }] of Object.entries(tallies)) {
    yield;
    timings.push({
      name: source.text(symbols.texts[Number(name)]) || UNNAMED_TOOL,
      calls,
      failed,
      unfinished,
      latest,
      ...durationFigures(durations.subarray(next - timed, next)),
      bands: () => bandsOf(steps, chain, latest.call),
    });
  }
  return timings.sort((a, b) => (b.totalMs ?? -1) - (a.totalMs ?? -1) || b.latest.call - a.latest.call);
}
