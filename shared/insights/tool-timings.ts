import type { EventIndex } from "../model/event-index.ts";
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

/** The steps of each tool, in order. */
function callsByTool({ steps, symbols }: EventIndex, counts: StepTest): Map<SymbolId, Uint32Array> {
  const { kind, flags, name, length } = steps;
  const calls = new Uint32Array(length);
  const ends = new Uint32Array(symbols.texts.length);
  let total = 0;
  for (let step = 1; step < length; step++) {
    if (!isCallOf(kind[step], flags[step]) || !(counts === everyStep || counts(step))) continue;
    calls[total++] = step;
    ends[name[step]]++;
  }
  const sorted = new Uint32Array(total);
  const byTool = new Map<SymbolId, Uint32Array>();
  for (let tool = 0, end = 0; end < total; tool++) {
    if (ends[tool] > 0) byTool.set(tool, sorted.subarray(end, end + ends[tool]));
    end += ends[tool];
    ends[tool] = end;
  }
  place(calls.subarray(0, total), name, ends, sorted);
  return byTool;
}

function place(calls: Uint32Array, name: Uint32Array, ends: Uint32Array, sorted: Uint32Array): void {
  for (let at = calls.length - 1; at >= 0; at--) sorted[--ends[name[calls[at]]]] = calls[at];
}

function tally({ flags, status, durationMs }: StepTable, calls: Uint32Array): Omit<ToolTiming, "name" | "bands"> {
  const durations = new Float64Array(calls.length);
  const figures = { calls: 0, failed: 0, unfinished: 0 };
  const latest = { call: calls[calls.length - 1], failed: NO_STEP, unfinished: NO_STEP };
  let timed = 0;
  for (let at = 0; at < calls.length; at++) {
    const step = calls[at];
    if (flags[step] & StepFlag.ToolCall) figures.calls++;
    if (durationMs[step] >= 0) durations[timed++] = durationMs[step];
    if (status[step] <= Status.Ok) continue;
    const ending = status[step] === Status.Unfinished ? "unfinished" : "failed";
    figures[ending]++;
    latest[ending] = step;
  }
  return { ...figures, latest, ...durationFigures(durations.subarray(0, timed)) };
}

function bandsOf({ durationMs }: StepTable, calls: Uint32Array): Band[] {
  const bands = BAND_STARTS_MS.map(() => ({ count: 0, slowest: NO_STEP }));
  for (const step of calls) {
    const band = durationMs[step] >= 0 ? bands[bandOf(durationMs[step])] : undefined;
    if (band && (band.count++ === 0 || durationMs[step] > durationMs[band.slowest])) band.slowest = step;
  }
  return bands;
}

/** By total time, then the most recently used first. Failed calls are timed like any other. */
export function* toolTimings(source: SourceReader, counts: StepTest = everyStep): Work<ToolTiming[]> {
  const { steps, symbols } = source.index;
  const timings: ToolTiming[] = [];
  for (const [name, calls] of callsByTool(source.index, counts)) {
    yield;
    timings.push({
      name: source.text(symbols.texts[name]) || UNNAMED_TOOL,
      ...tally(steps, calls),
      bands: () => bandsOf(steps, calls),
    });
  }
  return timings.sort((a, b) => (b.totalMs ?? -1) - (a.totalMs ?? -1) || b.latest.call - a.latest.call);
}
