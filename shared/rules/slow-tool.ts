import type { EventIndex } from "../model/event-index.ts";
import { StepKind } from "../model/step.ts";
import { bisect } from "../model/table.ts";
import type { StepIndex } from "../model/tables.ts";
import { formatDuration } from "../model/units.ts";
import { endOf, nameOf, positionsOf } from "./lookup.ts";
import type { Rule } from "./rule.ts";
import { callName } from "./wording.ts";

const MIN_SLOW_MS = 10_000;
const MIN_FACTOR = 10;
const MIN_OTHERS = 5;

/** The durations of each tool's calls, shortest first. */
function durationsByTool({ steps }: EventIndex, calls: StepIndex[], tools: Set<number>): Map<number, Float64Array> {
  const byTool = Map.groupBy(
    calls.filter((call) => tools.has(steps.name[call]) && steps.durationMs[call] >= 0),
    (call) => steps.name[call],
  );
  return new Map(
    [...byTool].map(([tool, own]) => [tool, new Float64Array(own.map((call) => steps.durationMs[call])).sort()]),
  );
}

function medianWithout(sorted: Float64Array, duration: number): number {
  const skipped = bisect(sorted.length, (at) => sorted[at] >= duration);
  const other = (at: number): number => sorted[at < skipped ? at : at + 1];
  return (other((sorted.length - 2) >> 1) + other((sorted.length - 1) >> 1)) / 2;
}

/** A call's own time: without that of a sub-agent it ran, or of the user it asked. NaN where that is not known. */
function ownDuration({ steps }: EventIndex, call: StepIndex): number {
  let duration = steps.durationMs[call];
  for (let later = call + 1; later < steps.length && steps.firstRow[later] <= steps.lastRow[call]; later++) {
    const kind = steps.kind[later];
    if (kind === StepKind.Subagent && steps.parent[later] === call) return Number.NaN;
    const isQuestion = kind === StepKind.Approval || kind === StepKind.Clarification;
    if (isQuestion && steps.parent[later] === steps.parent[call] && steps.start[later] >= 0)
      duration -= steps.durationMs[later];
  }
  return duration;
}

function toolCalls({ steps }: EventIndex): StepIndex[] {
  return positionsOf(steps.kind, steps.length, StepKind.Tool);
}

export const slowTool: Rule = {
  id: "slow_tool",
  title: "Slow tool",
  severity: "warn",
  *find({ index }) {
    const { name, durationMs } = index.steps;
    const calls = toolCalls(index);
    const long = calls.filter(
      (call) =>
        durationMs[call] > MIN_SLOW_MS && nameOf(index, call) !== "subagent" && ownDuration(index, call) > MIN_SLOW_MS,
    );
    const durations = durationsByTool(index, long.length > 0 ? calls : [], new Set(long.map((call) => name[call])));
    for (const call of long) {
      const sorted = durations.get(name[call]) as Float64Array;
      const median = sorted.length > MIN_OTHERS ? medianWithout(sorted, durationMs[call]) : undefined;
      if (median === undefined || durationMs[call] > median * MIN_FACTOR)
        yield { ...endOf(index, call), key: nameOf(index, call), detail: median };
    }
  },
  describe({ source, step, occurrences: [{ detail: median }] }) {
    const usual =
      median === undefined
        ? "It has too few other calls to say what is usual."
        : `The median of its other calls is ${formatDuration(median)}.`;
    return {
      message: `${callName(source, step)} took ${formatDuration(step.durationMs ?? 0)}. ${usual}`,
      next: "Check what it waited for: a command, the network, or the user's confirmation, which counts as its time.",
    };
  },
};
