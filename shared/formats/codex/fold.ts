import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { Status, StepFlag, StepKind } from "../../model/step.ts";
import { NO_STEP, type Row, type StepIndex } from "../../model/tables.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import {
  addBlock,
  addCall,
  addCompaction,
  addResult,
  coverTime,
  dropCalls,
  endTurn,
  failResponse,
  file,
  interrupt,
  isSubagent,
  PROMPT,
  rewind,
  startResponse,
  startTurn,
  subagentThread,
  threadAt,
} from "../transcript/thread.ts";
import { F } from "./fields.ts";
import type { State } from "./state.ts";
import { foldTokenCount, foldUsageRecord } from "./usage.ts";

/** Returns the kind of event, where its type does not give it. */
type Handler = (state: State, record: ScannedRecord, index: EventIndex) => unknown;

/** A fork stamps all that it copies within this time of its header. */
const COPYING_MS = 1000;

function isBeingCopied({ forkedAt }: State, index: EventIndex, row: Row): boolean {
  return index.events.time[row] - forkedAt < COPYING_MS;
}

/** The parent's file does not say which call started which thread. */
function spawningCall({ steps, symbols }: EventIndex, parent: StepIndex, time: number): StepIndex {
  const name = symbols.find("spawn_agent");
  for (let step = steps.length - 1; step > parent; step--)
    if (steps.name[step] === name && steps.conversation[step] === parent && steps.start[step] <= time) return step;
  return parent;
}

/** Only the first header is this thread's. A fork goes on with its parent's. */
const header: Handler = (state, record, index) => {
  if (state.home !== NO_STEP) return "session";
  const { row } = record;
  const time = index.events.time[row];
  const parent = record.has(F.parentThread) ? index.conversations.get(record.symbol(F.parentThread)) : undefined;
  const thread = parent
    ? subagentThread(index, spawningCall(index, parent, time), row, StepFlag.Inferred)
    : threadAt(index.conversation(record.symbol(F.id), row));
  Object.assign(state, thread, { forkedAt: record.has(F.forkedFrom) ? time : Number.NaN });
  return "session";
};

function startPrompt(state: State, index: EventIndex, row: Row): void {
  // A run can hold several prompts, and its calls go on across them.
  const { calls } = state;
  if (state.isInRun && state.response !== NO_STEP && index.isOpen(state.turn)) {
    endTurn(state, index, row, Status.Ok, "steered");
    state.calls = [];
  }
  const isCarriedOver = state.calls !== calls;
  startTurn(state, index, row);
  if (isCarriedOver) state.calls = calls;
  state.openResponse = NO_STEP;
}

/** Until the first of these, the model's own input stood in for prompts. Only the one just before it was one. */
const promptEvent: Handler = (state, record, index) => {
  const { steps } = index;
  const isFirst = !state.hasPromptEvents && !isSubagent(state);
  const isStarted = isFirst && state.response === NO_STEP && (steps.flags[state.turn] & StepFlag.UserTurn) !== 0;
  state.hasPromptEvents = true;
  for (
    let turn = isStarted ? steps.part[state.turn] : NO_STEP;
    steps.ending[turn] === index.symbols.idOf("no answer");
  ) {
    const before = steps.part[turn];
    index.amend(turn, "kind", StepKind.Span);
    index.amend(turn, "name", index.symbols.idOf("context"));
    index.amend(turn, "part", 0);
    index.amend(state.turn, "part", before);
    index.setFlag(turn, PROMPT, false);
    index.settle(turn, Status.Ok);
    turn = before;
  }
  if (!isStarted) startPrompt(state, index, record.row);
  return "prompt";
};

function respond(state: State, index: EventIndex, row: Row): void {
  // Files with no usage show the end of a response only by the results that follow it.
  if (state.openResponse === NO_STEP || (state.hasResults && !state.hasRuns)) {
    startResponse(state, index, row, state.model, isBeingCopied(state, index, row) ? Number.NaN : undefined);
    state.openResponse = state.response;
  } else if (!isBeingCopied(state, index, row)) index.extend(state.response, row);
  state.hasResults = false;
}

const message: Handler = (state, record, index) => {
  const role = record.text(F.role);
  if (role === "assistant") {
    respond(state, index, record.row);
    addBlock(state, index, StepKind.Message, record.row, 0);
    if (!state.hasRuns && state.calls.length === 0) endTurn(state, index, record.row, Status.Ok);
    return "message";
  }
  if (role !== "user" || record.item(0).number(F.isInjected) === 1) return "context";
  if (state.hasPromptEvents || (state.hasRuns && isSubagent(state))) return "model input";
  startPrompt(state, index, record.row);
  return state.hasRuns ? "model input" : "prompt";
};

const reasoning: Handler = (state, { row }, index) => {
  respond(state, index, row);
  addBlock(state, index, StepKind.Thinking, row, 0);
  return "thinking";
};

function callOf(type: string): Handler {
  return (state, record, index) => {
    const { row } = record;
    respond(state, index, row);
    const name = record.symbol(F.toolName) || index.symbols.idOf(type.replace(/_call$/, ""));
    const call = addCall(state, index, row, 0, name, record.number(F.callId));
    // The provider ran it, and there will be no output.
    if (!record.has(F.callId)) index.settle(state.calls.pop() ?? call, Status.Ok);
    return "tool call";
  };
}

function addOutcome(state: State, record: ScannedRecord, index: EventIndex, hasFailed: boolean): void {
  const key = record.number(F.callId);
  const hadFailed = index.steps.status[index.recall(key)] === Status.Failed;
  const call = addResult(state, index, record.row, key, hasFailed || hadFailed ? Status.Failed : Status.Ok);
  if (!isBeingCopied(state, index, record.row)) return;
  index.amend(call, "durationMs", Number.NaN);
  index.events.durationMs[record.row] = Number.NaN;
}

const output: Handler = (state, record, index) => {
  addOutcome(state, record, index, record.number(F.hasFailed) === 1 || record.item(0).number(F.partFailed) === 1);
  state.hasResults = true;
  return "tool result";
};

/** A command's exit code is left to its output, which has it too. */
const callEnd: Handler = (state, record, index) => {
  const call = index.recall(record.number(F.callId));
  index.attach(record.row, call);
  const hasFailed = record.number(F.succeeded) === 0 || record.has(F.error) || record.number(F.isToolError) === 1;
  if (call === NO_STEP || !hasFailed) return;
  if (index.isOpen(call)) addOutcome(state, record, index, true);
  else index.settle(call, Status.Failed);
};

const runEnd: Handler = (state, record, index) => {
  const { row } = record;
  const isOwn = state.isInRun && (index.isOpen(state.turn) || record.has(F.error));
  state.isInRun = false;
  state.openResponse = NO_STEP;
  if (!isOwn) return "turn end";
  dropCalls(state, index);
  if (!record.has(F.error)) endTurn(state, index, row, Status.Ok);
  else if (index.steps.status[state.response] !== Status.Failed) error(state, record, index);
  if (isBeingCopied(state, index, row) && !isSubagent(state)) {
    index.setFlag(state.turn, StepFlag.Inherited);
    index.amend(state.turn, "durationMs", record.number(F.durationMs));
  }
  return "turn end";
};

const error: Handler = (state, { row }, index) => {
  startResponse(state, index, row, state.model);
  failResponse(state, index, row, "API error");
  state.openResponse = NO_STEP;
  return "API error";
};

const aborted: Handler = (state, { row }, index) => {
  if (index.isOpen(state.turn)) interrupt(state, index, row);
  state.isInRun = false;
  state.openResponse = NO_STEP;
  return "interrupt";
};

const rolledBack: Handler = (state, record, index) => {
  let kept = state.turn;
  for (let turns = record.number(F.rolledBack); turns > 0 && kept !== NO_STEP; turns--) kept = index.steps.part[kept];
  rewind(state, index, state.turn, kept);
  if (!isSubagent(state)) state.turn = kept;
};

const HANDLERS = new Map<string, Handler>([
  ["message", message],
  ["reasoning", reasoning],
  ["user_message", promptEvent],
  [
    "item_completed",
    (state, record, index) =>
      record.text(F.itemType) === "UserMessage" ? promptEvent(state, record, index) : undefined,
  ],
  ["task_complete", runEnd],
  ["turn_aborted", aborted],
  ["error", error],
  ["thread_rolled_back", rolledBack],
  ["patch_apply_end", callEnd],
  ["mcp_tool_call_end", callEnd],
  ["exec_command_end", callEnd],
  ["compacted", (state, { row }, index) => addCompaction(state, index, row)],
]);

function handlerOf(type: string): Handler | undefined {
  return HANDLERS.get(type) ?? (type.endsWith("_call") ? callOf(type) : type.endsWith("_output") ? output : undefined);
}

function startRun(state: State, record: ScannedRecord, index: EventIndex): void {
  const runId = record.number(F.runId);
  if (runId !== state.runId) state.isCopy = index.recall(runId) !== NO_STEP;
  index.remember(runId, state.home);
  Object.assign(state, { runId, hasRuns: true, isInRun: true });
  // A run that never ended is not steered by the next one's prompt.
  if (index.isOpen(state.turn) && state.response !== NO_STEP && !isSubagent(state))
    index.settle(state.turn, Status.Unfinished, "no end logged");
}

export function fold(state: State, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  // The oldest header has no type.
  const type = record.text(F.payloadType) || record.text(F.type) || "session_meta";
  index.classify(row, type.replaceAll("_", " "), Level.Info, record.number(F.time));
  let kind: unknown = type === "session_meta" ? header(state, record, index) : undefined;
  state.home ||= index.conversation(0, row);
  coverTime(state, index, row);
  state.model = record.symbol(F.model) || state.model;
  if (type === "task_started") startRun(state, record, index);
  else if (type === "token_count") foldTokenCount(state, record, index);
  else if (type === "token_usage_record") foldUsageRecord(state, record, index);
  else if (!state.isCopy) kind ??= handlerOf(type)?.(state, record, index);
  if (state.isCopy) kind = "repeated";
  if (typeof kind === "string") index.events.kind[row] = index.symbols.idOf(kind);
  if (index.events.step[row] === NO_STEP) file(state, index, row);
}
