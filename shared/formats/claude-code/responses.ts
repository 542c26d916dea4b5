import type { EventIndex } from "../../model/event-index.ts";
import { known, type ReportedUsage, Status, StepFlag, StepKind } from "../../model/step.ts";
import { NO_STEP } from "../../model/tables.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import { CUT_OFF } from "../transcript/rules/output-cut.ts";
import {
  addBlock,
  addCall,
  addMessage,
  addUsage,
  endTurn,
  failResponse,
  startResponse,
  type Thread,
} from "../transcript/thread.ts";
import { DELEGATING_TOOLS, F } from "./fields.ts";

/** The model of a notice that Claude Code wrote itself. */
const SYNTHETIC = "<synthetic>";

function usageOf(record: ScannedRecord): ReportedUsage {
  return {
    input: known(record.number(F.input)),
    cacheRead: known(record.number(F.cacheRead)),
    cacheWrite: known(record.number(F.cacheWrite)),
    output: known(record.number(F.output)),
    costUsd: known(record.number(F.costUsd)),
    hourWrite: record.number(F.hourWrite),
    model: record.symbol(F.model),
  };
}

/** Every line of a response repeats its usage, and the one with the most output is the last word on it. */
function countUsage(thread: Thread, record: ScannedRecord, index: EventIndex, isReplay = false): void {
  if (!(record.has(F.output) || record.has(F.input)) || record.text(F.model) === SYNTHETIC) return;
  const key = record.number(F.response) + 1;
  const entry = index.recall(key) - 1;
  if (entry >= 0) {
    if (record.number(F.output) > (index.usage.output[entry] || 0)) index.replaceUsage(entry, usageOf(record));
  } else if (!isReplay) index.remember(key, addUsage(thread, index, usageOf(record)) + 1);
}

function addToolUse(thread: Thread, block: ScannedRecord, index: EventIndex, position: number): void {
  const key = block.number(F.callId);
  // Some gateways number the calls of each response afresh, so an id is a repeat only within one.
  if (index.steps.parent[index.recall(key)] === thread.response) return;
  const call = addCall(thread, index, block.row, position, block.symbol(F.toolName), key);
  // Until a result names the sub-agent, its file is known by the prompt that it was given.
  const prompt = block.number(F.givenPrompt);
  if (prompt >= 0 && DELEGATING_TOOLS.includes(block.text(F.toolName))) index.remember(prompt, call);
}

/** Returns the kind of event, by the last block. */
function addBlocks(thread: Thread, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  let kind = "message";
  if (record.has(F.said)) addBlock(thread, index, StepKind.Message, row, 0);
  for (let position = 0; position < record.itemCount; position++) {
    const block = record.item(position);
    const type = block.text(F.blockType);
    if (type === "tool_use") {
      addToolUse(thread, block, index, position);
      kind = "tool call";
    } else if (type.endsWith("thinking")) {
      addBlock(thread, index, StepKind.Thinking, row, position);
      kind = "thinking";
    } else {
      if (type === "text" && block.has(F.blockSaid)) addBlock(thread, index, StepKind.Message, row, position);
      kind = "message";
    }
  }
  return kind;
}

/** Returns the kind of event. */
export function foldResponse(thread: Thread, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  const isApiError = record.number(F.isApiError) === 1;
  // Such as "No response requested", which would pass an interrupted turn off as answered.
  if (!isApiError && record.text(F.model) === SYNTHETIC && !index.isOpen(thread.turn)) {
    addMessage(thread, index, row, StepFlag.System);
    return "notice";
  }
  const begun = index.recall(record.number(F.response));
  if (begun !== NO_STEP && index.steps.parent[begun] !== thread.turn) {
    index.attach(row, thread.turn || thread.home);
    countUsage(thread, record, index, true);
    return "replayed";
  }
  if (begun === NO_STEP) {
    startResponse(thread, index, row, record.symbol(F.model));
    index.remember(record.number(F.response), thread.response);
  } else {
    thread.response = begun;
    index.attach(row, begun);
    index.extend(begun, row);
  }
  countUsage(thread, record, index);
  const kind = addBlocks(thread, record, index);
  const stopReason = record.text(F.stopReason);
  if (stopReason === "max_tokens") index.settle(thread.response, Status.Ok, CUT_OFF);
  if (isApiError) {
    failResponse(thread, index, row, "API error");
    return "API error";
  }
  // Many versions give no reason for stopping, so text with nothing left to wait for is taken as the end.
  const isLast = stopReason === "" ? kind === "message" : stopReason !== "tool_use";
  if (isLast && thread.calls.length === 0) endTurn(thread, index, row, Status.Ok);
  return kind;
}
