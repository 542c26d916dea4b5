import type { EventIndex } from "../../model/event-index.ts";
import { Status, StepKind } from "../../model/step.ts";
import { NO_STEP, type Row } from "../../model/tables.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import { addBlock, addCall, addResult, endTurn, isSubagent, startResponse } from "../transcript/thread.ts";
import { F, typeOf } from "./fields.ts";
import { isBeingCopied, type State } from "./state.ts";
import { startPrompt } from "./turns.ts";

// What the model saw and produced. Each fold returns the kind of event.

function respond(state: State, index: EventIndex, row: Row): void {
  // Files with no usage show the end of a response only by the results that follow it.
  if (state.openResponse === NO_STEP || (state.hasResults && !state.hasRuns)) {
    startResponse(state, index, row, state.model, isBeingCopied(state, index, row) ? Number.NaN : undefined);
    state.openResponse = state.response;
  } else if (!isBeingCopied(state, index, row)) index.extend(state.response, row);
  state.hasResults = false;
}

export function foldMessage(state: State, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  const role = record.text(F.role);
  if (role === "assistant") {
    respond(state, index, row);
    addBlock(state, index, StepKind.Message, row, 0);
    if (!state.hasRuns && state.calls.length === 0) endTurn(state, index, row, Status.Ok);
    return "message";
  }
  if (role !== "user" || record.item(0).number(F.isInjected) === 1) return "context";
  if (state.hasPromptEvents || (state.hasRuns && isSubagent(state))) return "model input";
  startPrompt(state, index, row);
  return state.hasRuns ? "model input" : "prompt";
}

export function foldReasoning(state: State, { row }: ScannedRecord, index: EventIndex): string {
  respond(state, index, row);
  addBlock(state, index, StepKind.Thinking, row, 0);
  return "thinking";
}

export function foldCall(state: State, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  respond(state, index, row);
  const name = record.symbol(F.toolName) || index.symbols.idOf(typeOf(record).replace(/_call$/, ""));
  const call = addCall(state, index, row, 0, name, record.number(F.callId));
  // The provider ran it, and there will be no output.
  if (!record.has(F.callId)) {
    state.calls.pop();
    index.settle(call, Status.Ok);
  }
  return "tool call";
}

function addOutcome(state: State, record: ScannedRecord, index: EventIndex, hasFailed: boolean): void {
  const key = record.number(F.callId);
  const hadFailed = index.steps.status[index.recall(key)] === Status.Failed;
  const call = addResult(state, index, record.row, key, hasFailed || hadFailed ? Status.Failed : Status.Ok);
  if (!isBeingCopied(state, index, record.row)) return;
  index.amend(call, "durationMs", Number.NaN);
  index.events.durationMs[record.row] = Number.NaN;
}

export function foldOutput(state: State, record: ScannedRecord, index: EventIndex): string {
  addOutcome(state, record, index, record.number(F.hasFailed) === 1 || record.item(0).number(F.partFailed) === 1);
  state.hasResults = true;
  return "tool result";
}

/** A command's exit code is left to its output, which has it too. */
export function foldCallEnd(state: State, record: ScannedRecord, index: EventIndex): undefined {
  const call = index.recall(record.number(F.callId));
  index.attach(record.row, call);
  const hasFailed = record.number(F.succeeded) === 0 || record.has(F.error) || record.number(F.isToolError) === 1;
  if (call === NO_STEP || !hasFailed) return;
  if (index.isOpen(call)) addOutcome(state, record, index, true);
  else index.settle(call, Status.Failed);
}
