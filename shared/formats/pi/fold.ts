import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { spaced } from "../../model/phrase.ts";
import { known, NEVER_RAN, type ReportedUsage, Status, StepFlag, StepKind } from "../../model/step.ts";
import { EventFlag, NO_STEP, type StepIndex } from "../../model/tables.ts";
import type { Field } from "../../scan/fields.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import { followParent, rememberPlace } from "../transcript/branches.ts";
import { CUT_OFF } from "../transcript/rules/output-cut.ts";
import {
  addBlock,
  addCall,
  addCompaction,
  addMessage,
  addNote,
  addResult,
  addUsage,
  dropCalls,
  endTurn,
  failResponse,
  file,
  returnTo,
  startResponse,
  startTurn,
  steer,
  type Thread,
  threadAt,
} from "../transcript/thread.ts";
import { F } from "./fields.ts";

const OWN_USAGE = [F.input, F.cacheRead, F.cacheWrite, F.output, F.costUsd, F.model];
const AGENT_USAGE = [F.agentInput, F.agentCacheRead, F.agentCacheWrite, F.agentOutput, F.agentCost, F.agentModel];

/** Ids are symbols, because the header's is a name to show. */
function keyOf(record: ScannedRecord, id: Field): number {
  return record.symbol(id) || Number.NaN;
}

/** Undefined where all is zero, as after a failure: that is no report. */
function usageOf(record: ScannedRecord, fields: Field[]): ReportedUsage | undefined {
  const [input, cacheRead, cacheWrite, output, costUsd] = fields.map((field) => known(record.number(field)));
  if (!(input || cacheRead || cacheWrite || output)) return undefined;
  return { input, cacheRead, cacheWrite, output, costUsd, model: record.symbol(fields[5]) };
}

function foldResponse(thread: Thread, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  startResponse(thread, index, row, record.symbol(F.model), record.number(F.sentAt));
  const used = usageOf(record, OWN_USAGE);
  if (used) addUsage(thread, index, used);
  for (let position = 0; position < record.itemCount; position++) {
    const block = record.item(position);
    const type = block.text(F.blockType);
    if (type === "toolCall") addCall(thread, index, row, position, block.symbol(F.toolName), block.number(F.callId));
    else if (type !== "")
      addBlock(thread, index, type === "thinking" ? StepKind.Thinking : StepKind.Message, row, position);
  }
  return endResponse(thread, record, index);
}

/** Returns the kind of event. */
function endResponse(thread: Thread, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  const stopReason = record.text(F.stopReason);
  const hasCalls = thread.calls.length > 0;
  if (stopReason === "error") {
    dropCalls(thread, index, NEVER_RAN);
    failResponse(thread, index, row, "API error");
    return "API error";
  }
  if (stopReason === "length") index.settle(thread.response, Status.Ok, CUT_OFF);
  if (stopReason === "aborted") {
    dropCalls(thread, index, NEVER_RAN);
    index.settle(thread.response, Status.Unfinished, "interrupted");
    endTurn(thread, index, row, Status.Unfinished, "interrupted");
  } else if (!hasCalls) endTurn(thread, index, row, Status.Ok);
  return hasCalls ? "tool call" : "message";
}

/** tallow's sub-agents leave no file, only these figures in the result. */
function addSubagents(call: StepIndex, record: ScannedRecord, index: EventIndex): void {
  for (let position = 0; position < record.itemCount; position++) {
    const result = record.item(position);
    if (!result.has(F.agent)) continue;
    const step = index.open(StepKind.Subagent, call, record.row, result.symbol(F.agent));
    const exitCode = result.number(F.agentExit);
    if (exitCode > 0) index.settle(step, Status.Failed, `exit ${exitCode}`);
    else index.settle(step, exitCode === 0 ? Status.Ok : Status.Unknown);
    const used = usageOf(result, AGENT_USAGE);
    if (used) index.addUsage(step, used);
  }
  index.attach(record.row, call);
}

function leaveBranch(thread: Thread, record: ScannedRecord, index: EventIndex): void {
  const { kind, conversation } = index.steps;
  const place = index.recall(keyOf(record, F.parent));
  if (kind[place] === StepKind.Turn && conversation[place] === thread.home) returnTo(thread, index, place);
  addNote(thread, index, record.row, "branch summary");
}

/** Returns the kind of event. */
function foldEntry(thread: Thread, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  const type = record.text(F.role) || record.text(F.type);
  if (type === "assistant") return foldResponse(thread, record, index);
  if (type === "toolResult") {
    const status = record.number(F.isError) === 1 ? Status.Failed : Status.Ok;
    const call = addResult(thread, index, row, record.number(F.resultOf), status, record.symbol(F.resultName));
    addSubagents(call, record, index);
    return "tool result";
  }
  if (type === "user") {
    const before = thread.turn;
    if (thread.calls.length === 0) steer(thread, index, row);
    followParent(thread, index, startTurn(thread, index, row), before, keyOf(record, F.id), keyOf(record, F.parent));
    return "prompt";
  }
  if (type === "compaction") addCompaction(thread, index, row);
  else if (type === "bashExecution") addNote(thread, index, row, "shell");
  else if (type === "branch_summary") leaveBranch(thread, record, index);
  else if (record.has(F.role) || type === "custom_message") addMessage(thread, index, row, StepFlag.System);
  else file(thread, index, row);
  return type === "bashExecution" ? "shell" : spaced(type);
}

/** The same for an entry and its copy. Ids are short, and the oldest entries have none, so the time is part of it. */
function copyKeyOf(record: ScannedRecord): number {
  const own = record.symbol(F.id) || record.number(F.sentAt) || 0;
  return record.number(F.responseId) || Math.round(record.number(F.time)) * 1024 + (own % 1024);
}

export function fold(thread: Thread, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const { events, steps } = index;
  index.classify(row, "session", Level.Info, record.number(F.time));
  const isHeader = record.text(F.type) === "session";
  if (isHeader || thread.home === NO_STEP)
    Object.assign(thread, threadAt(index.conversation(isHeader ? record.symbol(F.id) : 0, row)));
  index.attach(row, thread.home);
  if (isHeader) return;

  // A fork copies its parent's entries. They count where they stood first.
  const copyKey = copyKeyOf(record);
  const original = index.recall(copyKey);
  if (original !== NO_STEP && steps.conversation[original] !== thread.home) {
    events.kind[row] = index.symbols.idOf("repeated");
    return;
  }
  index.remember(copyKey, thread.home);
  const turnBefore = thread.turn;
  events.kind[row] = index.symbols.idOf(foldEntry(thread, record, index));
  if (!rememberPlace(thread, index, keyOf(record, F.id), keyOf(record, F.parent), thread.turn !== turnBefore))
    events.flags[row] |= EventFlag.Inferred;
}
