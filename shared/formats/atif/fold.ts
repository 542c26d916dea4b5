import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { isFailure, known, Status, StepFlag, StepKind, statusNamed } from "../../model/step.ts";
import type { SymbolId } from "../../model/symbols.ts";
import { NO_STEP, type StepIndex } from "../../model/tables.ts";
import { declareFields, derived, field } from "../../scan/fields.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import {
  addBlock,
  addCall,
  addCompaction,
  addMessage,
  addResult,
  addUsage,
  coverTime,
  endTurn,
  file,
  inclusiveUsage,
  isSubagent,
  PROMPT,
  startResponse,
  startTurn,
  subagentThread,
  type Thread,
  threadAt,
} from "../transcript/thread.ts";

const isFilled = (text: string): number => Number(text.trim() !== "");

/** The second path of each is v2's. */
export const F = declareFields({
  type: field("tag", "type"),
  trajectory: field("symbol", "trajectory_id"),
  parent: field("symbol", "started_by.trajectory_id"),
  depth: field("number", "trajectory.trajectory_depth"),
  startingCall: field("number", "started_by.call"),
  isAbandoned: field("flag", "trajectory.extra.abandoned"),
  stepId: field("number", "step.step_id", "started_by.step_id"),
  time: field("time", "step.timestamp", "step.end_time"),
  start: field("time", "step.start_time"),
  source: field("tag", "step.source"),
  isCopied: field("flag", "step.is_copied_context"),
  contextChange: field("tag", "step.extra.context_management.type"),
  model: field("symbol", "step.model_name", "trajectory.agent.model_name", "trajectory.agent.model.name"),
  agent: field("symbol", "trajectory.agent.name"),
  hasText: derived(isFilled, "step.message"),
  hasThinking: derived(isFilled, "step.reasoning_content"),
  partType: field("tag", "step.message.*.type", "step.content.*.type"),
  prompt: field("number", "step.metrics.prompt_tokens", "step.metrics.input_tokens"),
  cacheRead: field("number", "step.metrics.cached_tokens", "step.metrics.cache_read_tokens"),
  cacheWrite: field("number", "step.metrics.extra.cache_creation_input_tokens", "step.metrics.cache_write_tokens"),
  output: field("number", "step.metrics.completion_tokens", "step.metrics.output_tokens"),
  costUsd: field("number", "step.metrics.cost_usd"),
  toolName: field("symbol", "step.tool_calls.*.function_name", "step.actions.*.name"),
  errored: field("flag", "step.actions.*.errored"),
  outcome: field("tag", "outcomes.*.status"),
  durationMs: field("number", "outcomes.*.duration_ms"),
  // What our own exports add, since ATIF has no place for it.
  uncalledTool: field("symbol", "outcomes.*.tool"),
  startsTurn: field("flag", "step.extra.starts_turn"),
  statedStatus: field("tag", "step.extra.status"),
  statedEnding: field("tag", "step.extra.ending"),
  statedDurationMs: field("number", "step.extra.duration_ms"),
  isAbsentUnknown: field("flag", "step.metrics.extra.absent_is_unknown"),
});

/** Where a step's blocks stand in its entry. Its calls follow. */
const Place = { Thinking: 0, Text: 1, Calls: 2 } as const;

interface Trajectory extends Thread {
  model: SymbolId;
  /** Its steps are not among the records that the format counts. */
  isEmbedded: boolean;
  turnFlags: number;
  /** How the running turn ends, where its prompt says so. */
  stated?: Outcome;
}

interface Outcome {
  status: Status;
  ending: string;
  durationMs: number;
}

export interface State {
  trajectories: Record<SymbolId, Trajectory>;
  /** The last that is no sub-agent. */
  top: SymbolId;
}

/** Call ids repeat between steps, so a call is known by where it stands. -1 is the step itself. */
function keyOf(trajectory: SymbolId, stepId: number, call: number): number {
  return (stepId * 4099 + call + 1) * 1_000_003 + trajectory;
}

function startTrajectory(state: State, record: ScannedRecord, index: EventIndex): Trajectory {
  const { row } = record;
  const id = record.symbol(F.trajectory);
  const parent: Trajectory | undefined =
    state.trajectories[record.number(F.depth) > 0 ? state.top : record.symbol(F.parent) || -1];
  const isAbandoned = parent !== undefined && record.number(F.isAbandoned) === 1;
  const starter = index.recall(keyOf(record.symbol(F.parent), record.number(F.stepId), record.number(F.startingCall)));
  let thread = threadAt(parent?.home ?? index.conversation(id, row));
  if (parent && !isAbandoned) {
    thread = subagentThread(index, starter || parent.home, row, 0);
    index.amend(thread.home, "name", record.symbol(F.agent));
  }
  if (!parent) state.top = id;
  const turnFlags = PROMPT | (isAbandoned ? StepFlag.Abandoned : 0);
  state.trajectories[id] = { ...thread, model: record.symbol(F.model), isEmbedded: record.has(F.parent), turnFlags };
  return state.trajectories[id];
}

function statedOutcome(record: ScannedRecord): Outcome | undefined {
  const status = statusNamed(record.text(F.statedStatus));
  return status === undefined
    ? undefined
    : { status, ending: record.text(F.statedEnding), durationMs: record.number(F.statedDurationMs) };
}

function impose(index: EventIndex, step: StepIndex, outcome: Outcome | undefined): void {
  if (!outcome) return;
  index.settle(step, outcome.status, outcome.ending);
  index.amend(step, "durationMs", outcome.durationMs);
}

function outcomeOf(call: ScannedRecord): string {
  if (!call.has(F.errored)) return call.text(F.outcome);
  return call.number(F.errored) === 1 ? "failed" : "ok";
}

function foldCalls(thread: Trajectory, record: ScannedRecord, index: EventIndex): boolean {
  const { row } = record;
  for (let position = 0; position < record.itemCount; position++) {
    const call = record.item(position);
    if (call.has(F.uncalledTool)) {
      const status = statusNamed(call.text(F.outcome)) ?? Status.Unknown;
      addResult(thread, index, row, Number.NaN, status, call.symbol(F.uncalledTool));
    }
    if (!call.has(F.toolName)) continue;
    const key = keyOf(record.symbol(F.trajectory), record.number(F.stepId), position);
    const step = addCall(thread, index, row, Place.Calls + position, call.symbol(F.toolName), key);
    const outcome = outcomeOf(call);
    const status = statusNamed(outcome) ?? Status.Unknown;
    index.settle(step, status, outcome === "no result" ? outcome : "");
    index.amend(step, "durationMs", call.number(F.durationMs));
    if (isFailure(status)) index.events.level[row] = Level.Error;
  }
  return thread.calls.splice(0).length > 0;
}

/** Returns the kind of event. */
function foldResponse(thread: Trajectory, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  const model = record.symbol(F.model) || thread.model;
  startResponse(thread, index, row, model, record.number(F.start));
  if (record.has(F.prompt) || record.has(F.output) || record.has(F.costUsd)) {
    const [prompt, read, written, output] = [F.prompt, F.cacheRead, F.cacheWrite, F.output].map((count) =>
      record.number(count),
    );
    addUsage(thread, index, {
      ...inclusiveUsage(prompt, read, written, output, record.number(F.isAbsentUnknown) === 1),
      costUsd: known(record.number(F.costUsd)),
      model,
    });
  }
  if (record.number(F.hasThinking) === 1) addBlock(thread, index, StepKind.Thinking, row, Place.Thinking);
  if (record.number(F.hasText) === 1 || record.item(0).has(F.partType))
    addBlock(thread, index, StepKind.Message, row, Place.Text);
  const hasCalls = foldCalls(thread, record, index);
  endTurn(thread, index, row, Status.Ok);
  impose(index, thread.response, statedOutcome(record));
  impose(index, thread.turn, thread.stated);
  if (!hasCalls || index.events.level[row] < Level.Error) index.attach(row, thread.response);
  return hasCalls ? "tool call" : "message";
}

function foldStep(thread: Trajectory, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  const source = record.text(F.source);
  if (record.number(F.isCopied) === 1) return "copied";
  if (source === "agent") return foldResponse(thread, record, index);
  if (source === "user") {
    if (record.number(F.startsTurn) === 0) addMessage(thread, index, row, StepFlag.User);
    else {
      thread.stated = isSubagent(thread) ? undefined : statedOutcome(record);
      impose(index, startTurn(thread, index, row, thread.turnFlags), thread.stated);
    }
    return "prompt";
  }
  if (record.has(F.contextChange)) addCompaction(thread, index, row);
  else addMessage(thread, index, row, StepFlag.System);
  return record.text(F.contextChange) || "system";
}

export function fold(state: State, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const { events } = index;
  const type = record.text(F.type);
  index.classify(
    row,
    type,
    type === "step" ? Level.Info : Level.Unknown,
    record.number(F.time) || record.number(F.start),
  );
  if (type !== "step") index.markAside(row);
  if (type !== "step" && type !== "trajectory") return;
  const begun = type === "step" ? state.trajectories[record.symbol(F.trajectory)] : undefined;
  const thread = begun ?? startTrajectory(state, record, index);
  if (type === "step") {
    if (thread.isEmbedded) index.markAside(row);
    coverTime(thread, index, row);
    events.kind[row] = index.symbols.idOf(foldStep(thread, record, index));
    index.remember(keyOf(record.symbol(F.trajectory), record.number(F.stepId), -1), events.step[row]);
  }
  if (events.step[row] === NO_STEP) file(thread, index, row);
}
