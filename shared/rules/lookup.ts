import type { EventIndex } from "../model/event-index.ts";
import { SEEMS_UNFINISHED, Status, StepFlag } from "../model/step.ts";
import { NO_STEP, type Row, type StepIndex } from "../model/tables.ts";
import { isCall } from "../model/totals.ts";
import type { Evidence, Occurrence } from "./rule.ts";

/** Where a value stands in a column. The native search is many times faster than a loop. */
export function positionsOf(column: Uint8Array | Uint32Array, length: number, value: number | undefined): number[] {
  const filled = column.subarray(0, length);
  const positions: number[] = [];
  if (value === undefined) return positions;
  for (let at = filled.indexOf(value); at >= 0; at = filled.indexOf(value, at + 1)) positions.push(at);
  return positions;
}

function inOrder(lists: number[][]): number[] {
  const filled = lists.filter(({ length }) => length > 0);
  return filled.length === 1 ? filled[0] : ([] as number[]).concat(...filled).sort((a, b) => a - b);
}

export function rowsOfKind({ events, symbols }: EventIndex, ...kinds: string[]): Row[] {
  return inOrder(kinds.map((kind) => positionsOf(events.kind, events.length, symbols.find(kind))));
}

export function stepsWithStatus({ steps }: EventIndex, ...statuses: Status[]): StepIndex[] {
  return inOrder(statuses.map((status) => positionsOf(steps.status, steps.length, status)));
}

export function stepsEndingIn({ steps, symbols }: EventIndex, ...endings: string[]): StepIndex[] {
  return inOrder(endings.map((ending) => positionsOf(steps.ending, steps.length, symbols.find(ending))));
}

export function failedCalls(index: EventIndex): StepIndex[] {
  return stepsWithStatus(index, Status.Failed, Status.Refused).filter((step) => isCall(index.steps, step));
}

/** Whether later lines prove that a step with no end will never get one. A guess at its owner proves nothing. */
export function isProvenUnfinished(index: EventIndex, step: StepIndex): boolean {
  return !(index.steps.flags[step] & (StepFlag.Open | StepFlag.Inferred)) && endingOf(index, step) !== SEEMS_UNFINISHED;
}

/** The prompt that a step is part of the answer to. */
export function userTurnOf({ steps }: EventIndex, step: StepIndex): StepIndex {
  let above = step;
  while (steps.parent[above] !== NO_STEP && !(steps.flags[above] & StepFlag.UserTurn)) {
    if (steps.conversation[above] === above) break;
    above = steps.parent[above];
  }
  return above;
}

export function nameOf({ steps, symbols }: EventIndex, step: StepIndex): string {
  return symbols.texts[steps.name[step]];
}

export function endingOf({ steps, symbols }: EventIndex, step: StepIndex): string {
  return symbols.texts[steps.ending[step]];
}

export function startOf({ steps }: EventIndex, step: StepIndex): Evidence {
  return { row: steps.firstRow[step], step };
}

export function endOf({ steps }: EventIndex, step: StepIndex): Evidence {
  return { row: steps.lastRow[step], step };
}

/** What a fold or an outline noted for a rule. */
export function cluesFor({ clues, symbols }: EventIndex, rule: string): (Occurrence & { item: number })[] {
  return positionsOf(clues.rule, clues.length, symbols.find(rule)).map((clue) => ({
    row: clues.row[clue],
    step: clues.step[clue] || undefined,
    item: clues.item[clue],
    detail: clues.detail[clue],
  }));
}
