import type { EventIndex } from "../../model/event-index.ts";
import { Status, StepFlag, StepKind } from "../../model/step.ts";
import { NO_STEP, type Row, type StepIndex } from "../../model/tables.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import {
  dropCalls,
  endTurn,
  failResponse,
  interrupt,
  isSubagent,
  PROMPT,
  returnTo,
  startResponse,
  startTurn,
  steer,
} from "../transcript/thread.ts";
import { F } from "./fields.ts";
import { isBeingCopied, type State } from "./state.ts";

// A run is what Codex does between `task_started` and its end. It holds any number of turns, each begun by a prompt.

export function startPrompt(state: State, index: EventIndex, row: Row): void {
  // Calls go on across the prompts of one run.
  const running = state.isInRun && index.isOpen(state.turn) ? state.calls.splice(0) : [];
  if (state.isInRun) steer(state, index, row);
  startTurn(state, index, row);
  state.calls.push(...running);
  state.openResponse = NO_STEP;
}

/** The unanswered turns before this one were only what Codex told the model. */
function demoteToContext(prompt: StepIndex, index: EventIndex): void {
  const { steps, symbols } = index;
  while (steps.ending[steps.part[prompt]] === symbols.idOf("no answer")) {
    const turn = steps.part[prompt];
    index.amend(prompt, "part", steps.part[turn]);
    index.amend(turn, "kind", StepKind.Span);
    index.amend(turn, "name", symbols.idOf("context"));
    index.amend(turn, "part", 0);
    index.setFlag(turn, PROMPT, false);
    index.settle(turn, Status.Ok);
  }
}

/** Until the first of these, the model's own input stood in for prompts. Only the one just before it was one. */
export function foldPromptEvent(state: State, { row }: ScannedRecord, index: EventIndex): string {
  const isUnanswered = state.response === NO_STEP && (index.steps.flags[state.turn] & StepFlag.UserTurn) !== 0;
  if (isUnanswered && !state.hasPromptEvents) demoteToContext(state.turn, index);
  else startPrompt(state, index, row);
  state.hasPromptEvents = true;
  return "prompt";
}

export function startRun(state: State, record: ScannedRecord, index: EventIndex): undefined {
  const runId = record.number(F.runId);
  if (runId !== state.runId) state.isCopy = index.recall(runId) !== NO_STEP;
  index.remember(runId, state.home);
  Object.assign(state, { runId, hasRuns: true, isInRun: true });
  // A run that never ended is not steered by the next one's prompt.
  if (index.isOpen(state.turn) && state.response !== NO_STEP && !isSubagent(state))
    index.settle(state.turn, Status.Unfinished, "no end logged");
}

export function foldError(state: State, { row }: ScannedRecord, index: EventIndex): string {
  startResponse(state, index, row, state.model);
  failResponse(state, index, row, "API error");
  state.openResponse = NO_STEP;
  return "API error";
}

export function endRun(state: State, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  const endsTurn = state.isInRun && (index.isOpen(state.turn) || record.has(F.error));
  state.isInRun = false;
  state.openResponse = NO_STEP;
  if (!endsTurn) return "turn end";
  dropCalls(state, index);
  if (!record.has(F.error)) endTurn(state, index, row, Status.Ok);
  else if (index.steps.status[state.response] !== Status.Failed) foldError(state, record, index);
  if (isBeingCopied(state, index, row) && !isSubagent(state)) {
    index.setFlag(state.turn, StepFlag.Inherited);
    index.amend(state.turn, "durationMs", record.number(F.durationMs));
  }
  return "turn end";
}

export function abortRun(state: State, { row }: ScannedRecord, index: EventIndex): string {
  if (index.isOpen(state.turn)) interrupt(state, index, row);
  state.isInRun = false;
  state.openResponse = NO_STEP;
  return "interrupt";
}

export function rollBack(state: State, record: ScannedRecord, index: EventIndex): undefined {
  let kept = state.turn;
  for (let turns = record.number(F.rolledBack); turns > 0 && kept !== NO_STEP; turns--) kept = index.steps.part[kept];
  returnTo(state, index, kept);
}
