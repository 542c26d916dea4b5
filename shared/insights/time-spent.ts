import type { EventIndex } from "../model/event-index.ts";
import { StepKind } from "../model/step.ts";
import { NO_STEP, type StepIndex, type StepTable } from "../model/tables.ts";
import { isCall } from "../model/totals.ts";
import { isPause, type Work } from "../model/work.ts";
import type { StepTest } from "./scope.ts";
import { type Bar, mean, overTime } from "./series.ts";
import { isReply, type Turns } from "./turns.ts";

/** From the inside out: a tool may wait for the user, and a model's reply may hold tool calls. */
const USES = ["waiting", "tools", "model", "other"] as const;
export type TimeUse = (typeof USES)[number];

/** In milliseconds. Unknown where no step of that use was timed. */
export type TimeSplit = Record<TimeUse, number | null>;

interface TimeSpent {
  total: TimeSplit;
  /** Each holds the mean for one turn. */
  bars: Bar<TimeSplit>[];
}

const [WAITING, TOOLS, MODEL, OTHER] = USES.keys();

function layerOf(steps: StepTable, step: StepIndex, modelPhases: readonly (number | undefined)[]): number {
  const kind = steps.kind[step];
  if (kind === StepKind.Approval || kind === StepKind.Clarification) return WAITING;
  if (isCall(steps, step)) return TOOLS;
  return isReply(steps, step) || (kind === StepKind.Phase && modelPhases.includes(steps.name[step])) ? MODEL : OTHER;
}

/** The time in which any step up to a layer ran, so that parallel calls count once. `parts` are in order of start. */
function covered({ start, durationMs }: StepTable, parts: StepIndex[], layers: Uint8Array, layer: number): number {
  let total = 0;
  let reached = Number.NEGATIVE_INFINITY;
  let untimedReplies = 0;
  for (const step of parts) {
    if (layers[step] > layer) continue;
    const end = start[step] + durationMs[step];
    // Without starts, calls are taken to run one after another, within their reply.
    if (Number.isNaN(end) && layers[step] === MODEL) untimedReplies += durationMs[step];
    else if (Number.isNaN(end)) total += durationMs[step];
    else if (end > reached) {
      total += start[step] >= reached ? durationMs[step] : end - reached;
      reached = end;
    }
  }
  return Math.max(total, untimedReplies);
}

/** `modelPhases` names the phases in which the producer waits for a model. */
export function* timeSpent(
  index: EventIndex,
  { all, chain }: Turns,
  counts: StepTest,
  modelPhases: readonly string[] = [],
): Work<TimeSpent> {
  const { steps, symbols } = index;
  const phases = modelPhases.map((name) => symbols.find(name));
  const layers = new Uint8Array(steps.length);
  const spent = USES.map(() => new Float64Array(all.length));
  const isKnown = USES.map(() => false);
  const timed: number[] = [];
  for (let at = 0; at < all.length; at++) {
    if (isPause(at)) yield;
    const turn = all[at];
    // A sub-agent's time is already in the call that started it.
    const starter = steps.parent[steps.conversation[turn]];
    if (starter !== NO_STEP && counts(starter)) continue;
    const parts: StepIndex[] = [];
    for (let step = chain[turn]; step !== NO_STEP; step = chain[step]) {
      const layer = layerOf(steps, step, phases);
      const isTimed = steps.durationMs[step] >= 0;
      // Nothing says how much of a reply an untimed call took. The chain reaches a call before its reply.
      if (layer < MODEL && !isTimed) layers[steps.parent[step]] = OTHER;
      if (!isTimed || (layer === MODEL && layers[step] === OTHER)) layers[step] = OTHER;
      else layers[step] = layer;
      if (layers[step] === OTHER) continue;
      isKnown[layers[step]] = true;
      parts.push(step);
    }
    isKnown[OTHER] ||= steps.durationMs[turn] >= 0;
    if (parts.length === 0 && Number.isNaN(steps.durationMs[turn])) continue;
    parts.reverse().sort((a, b) => steps.start[a] - steps.start[b] || 0);
    let inner = 0;
    for (let layer = 0; layer < USES.length; layer++) {
      const outer = layer === OTHER ? steps.durationMs[turn] || 0 : covered(steps, parts, layers, layer);
      spent[layer][at] = Math.max(0, outer - inner);
      inner += spent[layer][at];
    }
    timed.push(at);
  }
  const split = (turns: number[], scale = 1): TimeSplit =>
    Object.fromEntries(
      USES.map((use, layer) => [use, isKnown[layer] ? (mean(turns, spent[layer]) ?? 0) * scale : null]),
    ) as TimeSplit;
  return { total: split(timed, timed.length), bars: yield* overTime(index, timed, (at) => all[at], split) };
}
