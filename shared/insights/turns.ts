import type { EventIndex } from "../model/event-index.ts";
import { isFailure, Status, StepFlag, StepKind } from "../model/step.ts";
import { NO_STEP, type StepIndex, type StepTable } from "../model/tables.ts";
import { isPause, type Work } from "../model/work.ts";
import { type DurationFigures, durationFigures } from "./durations.ts";
import type { StepTest } from "./scope.ts";

/** The user turns that count, each with the steps within it. */
export interface Turns {
  all: StepIndex[];
  /** For a turn, the last step within it; for such a step, the one before. `NO_STEP` ends the chain. */
  chain: Uint32Array;
}

export interface TurnMetrics extends DurationFigures {
  turns: number;
  failed: number;
  unfinished: number;
  toolCalls: number;
  withoutTools: number;
  replies: number;
  slowest: StepIndex;
}

/** For a step within a turn. */
export function isReply({ kind, flags }: StepTable, step: StepIndex): boolean {
  return kind[step] === StepKind.Request || (flags[step] & StepFlag.Assistant) !== 0;
}

/** A sub-agent's conversation has turns of its own, so its steps are not within the turn that started it. */
export function* turnsOf({ steps }: EventIndex, counts: StepTest): Work<Turns> {
  const all: StepIndex[] = [];
  const owners = new Uint32Array(steps.length);
  const chain = new Uint32Array(steps.length);
  for (let step = 1; step < steps.length; step++) {
    if (isPause(step)) yield;
    if (steps.flags[step] & StepFlag.UserTurn) {
      if (!counts(step)) continue;
      owners[step] = step;
      all.push(step);
      continue;
    }
    const turn = steps.kind[step] === StepKind.Conversation ? NO_STEP : owners[steps.parent[step]];
    if (turn === NO_STEP) continue;
    owners[step] = turn;
    chain[step] = chain[turn];
    chain[turn] = step;
  }
  return { all, chain };
}

export function* turnMetrics(steps: StepTable, { all, chain }: Turns): Work<TurnMetrics> {
  const metrics = {
    turns: all.length,
    failed: 0,
    unfinished: 0,
    toolCalls: 0,
    withoutTools: 0,
    replies: 0,
    slowest: NO_STEP,
  };
  const durations: number[] = [];
  for (let at = 0; at < all.length; at++) {
    if (isPause(at)) yield;
    const turn = all[at];
    if (isFailure(steps.status[turn])) metrics.failed++;
    if (steps.status[turn] === Status.Unfinished) metrics.unfinished++;
    const callsBefore = metrics.toolCalls;
    for (let step = chain[turn]; step !== NO_STEP; step = chain[step]) {
      if (steps.flags[step] & StepFlag.ToolCall) metrics.toolCalls++;
      if (isReply(steps, step)) metrics.replies++;
    }
    if (metrics.toolCalls === callsBefore) metrics.withoutTools++;
    const durationMs = steps.durationMs[turn];
    if (Number.isNaN(durationMs)) continue;
    if (durations.length === 0 || durationMs > steps.durationMs[metrics.slowest]) metrics.slowest = turn;
    durations.push(durationMs);
  }
  return { ...metrics, ...durationFigures(durations) };
}
