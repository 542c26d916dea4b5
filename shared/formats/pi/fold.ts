import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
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
  startResponse,
  startTurn,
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
  const stopReason = record.text(F.stopReason);
  const kind = stopReason === "error" ? "API error" : thread.calls.length > 0 ? "tool call" : "message";
  if (stopReason === "error" || stopReason === "aborted") dropCalls(thread, index, NEVER_RAN);
  if (stopReason === "length") index.settle(thread.response, Status.Ok, CUT_OFF);
  if (stopReason === "error") failResponse(thread, index, row, "API error");
  else if (stopReason === "aborted") {
    index.settle(thread.response, Status.Unfinished, "interrupted");
    endTurn(thread, index, row, Status.Unfinished, "interrupted");
  } else if (thread.calls.length === 0) endTurn(thread, index, row, Status.Ok);
  return kind;
}

/** tallow's sub-agents leave no file, only these figures in the result. */
function addSubagents(call: StepIndex, record: ScannedRecord, index: EventIndex): void {
  for (let position = 0; position < record.itemCount; position++) {
    const result = record.item(position);
    if (!result.has(F.agent)) continue;
    const step = index.open(StepKind.Subagent, call, record.row, result.symbol(F.agent));
    const exitCode = result.number(F.agentExit);
    index.settle(
      step,
      exitCode > 0 ? Status.Failed : exitCode === 0 ? Status.Ok : Status.Unknown,
      exitCode > 0 ? `exit ${exitCode}` : "",
    );
    const used = usageOf(result, AGENT_USAGE);
    if (used) index.addUsage(step, used);
  }
  index.attach(record.row, call);
}

/** Returns the kind of event. */
function foldEntry(thread: Thread, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  const type = record.text(F.role) || record.text(F.type);
  if (type === "assistant") return foldResponse(thread, record, index);
  if (type === "toolResult") {
    const status = record.number(F.isError) === 1 ? Status.Failed : Status.Ok;
    addSubagents(
      addResult(thread, index, row, record.number(F.resultOf), status, record.symbol(F.resultName)),
      record,
      index,
    );
    return "tool result";
  }
  if (type === "user") {
    const before = thread.turn;
    // A message may steer a run that is under way.
    if (index.isOpen(before) && thread.response !== NO_STEP && thread.calls.length === 0)
      endTurn(thread, index, row, Status.Ok, "steered");
    followParent(thread, index, startTurn(thread, index, row), before, keyOf(record, F.id), keyOf(record, F.parent));
    return "prompt";
  }
  if (type === "compaction") addCompaction(thread, index, row);
  else if (type === "bashExecution") addNote(thread, index, row, "shell");
  else if (type === "branch_summary") addNote(thread, index, row, "branch summary");
  else if (record.has(F.role) || type === "custom_message") addMessage(thread, index, row, StepFlag.System);
  else file(thread, index, row);
  return type === "bashExecution" ? "shell" : type.replaceAll("_", " ");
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
  const id = keyOf(record, F.id);
  const copyKey =
    record.number(F.responseId) || Math.round(events.time[row]) * 1024 + ((id || record.number(F.sentAt) || 0) % 1024);
  const original = index.recall(copyKey);
  if (original !== NO_STEP && steps.conversation[original] !== thread.home) {
    events.kind[row] = index.symbols.idOf("repeated");
    return;
  }
  index.remember(copyKey, thread.home);
  const turnBefore = thread.turn;
  events.kind[row] = index.symbols.idOf(foldEntry(thread, record, index));
  if (!rememberPlace(thread, index, id, keyOf(record, F.parent), thread.turn !== turnBefore))
    events.flags[row] |= EventFlag.Inferred;
}
