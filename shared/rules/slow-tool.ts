import type { EventIndex } from "../model/event-index.ts";
import { Status, StepKind } from "../model/step.ts";
import { StepView } from "../model/step-view.ts";
import { bisect } from "../model/table.ts";
import type { StepIndex } from "../model/tables.ts";
import { formatCount, formatDuration } from "../model/units.ts";
import { endOf, nameOf, positionsOf } from "./lookup.ts";
import type { Rule } from "./rule.ts";
import { callName } from "./wording.ts";

const MIN_SLOW_MS = 10_000;
const MIN_FACTOR = 10;
const MIN_OTHERS = 5;

/** The durations of a tool's calls, shortest first. */
function durationsOf({ steps: { name, kind, durationMs, length } }: EventIndex, tool: number): Float64Array {
  const durations: number[] = [];
  for (let step = 1; step < length; step++)
    if (name[step] === tool && kind[step] === StepKind.Tool && durationMs[step] >= 0) durations.push(durationMs[step]);
  return new Float64Array(durations).sort();
}

function medianWithout(sorted: Float64Array, duration: number): number {
  const skipped = bisect(sorted.length, (at) => sorted[at] >= duration);
  const other = (at: number): number => sorted[at < skipped ? at : at + 1];
  return (other((sorted.length - 2) >> 1) + other((sorted.length - 1) >> 1)) / 2;
}

/** A call's own time: without that of the user it asked. NaN where that is not known. */
function ownDuration({ steps }: EventIndex, call: StepIndex): number {
  let duration = steps.durationMs[call];
  for (let later = call + 1; later < steps.length && steps.firstRow[later] <= steps.lastRow[call]; later++) {
    const kind = steps.kind[later];
    const isQuestion = kind === StepKind.Approval || kind === StepKind.Clarification;
    if (isQuestion && steps.parent[later] === steps.parent[call] && steps.start[later] >= 0)
      duration -= steps.durationMs[later];
  }
  return duration;
}

function longCalls({ steps: { kind, durationMs, length } }: EventIndex): StepIndex[] {
  const calls: StepIndex[] = [];
  for (let step = 1; step < length; step++)
    if (kind[step] === StepKind.Tool && durationMs[step] > MIN_SLOW_MS) calls.push(step);
  return calls;
}

export const slowTool: Rule = {
  id: "slow_tool",
  title: "Slow tool",
  severity: "warn",
  *find({ index, format }) {
    const { name, durationMs, kind, parent, length } = index.steps;
    const delegations = new Set(positionsOf(kind, length, StepKind.Subagent).map((subagent) => parent[subagent]));
    const durations = new Map<number, Float64Array>();
    for (const call of longCalls(index)) {
      const isWaiting = delegations.has(call) || format.conversations?.waitingTools?.includes(nameOf(index, call));
      // The time of a refused call is the user's.
      if (isWaiting || index.steps.status[call] === Status.Refused || !(ownDuration(index, call) > MIN_SLOW_MS))
        continue;
      const sorted = durations.get(name[call]) ?? durationsOf(index, name[call]);
      durations.set(name[call], sorted);
      const median = sorted.length > MIN_OTHERS ? medianWithout(sorted, durationMs[call]) : undefined;
      if (median === undefined || durationMs[call] > median * MIN_FACTOR)
        yield { ...endOf(index, call), key: nameOf(index, call), detail: median };
    }
  },
  describe({ source, occurrences }) {
    const { durationMs } = source.index.steps;
    const slowest = occurrences.reduce((a, b) => (durationMs[b.step ?? 0] > durationMs[a.step ?? 0] ? b : a));
    const step = new StepView(source, slowest.step ?? 0);
    const median = slowest.detail;
    const among = occurrences.length > 1 ? `, the longest of ${formatCount(occurrences.length)} slow calls` : "";
    const usual =
      median === undefined
        ? "It has too few other calls to say what is usual."
        : `The median of its other calls is ${formatDuration(median)}.`;
    return {
      message: `${callName(source, step)} took ${formatDuration(step.durationMs ?? 0)}${among}. ${usual}`,
      next: "Check what it waited for: a command, the network, or the user's confirmation, which counts as its time.",
    };
  },
};
