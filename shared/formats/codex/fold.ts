import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { spaced } from "../../model/phrase.ts";
import { StepFlag, StepKind } from "../../model/step.ts";
import { NO_STEP, type StepIndex } from "../../model/tables.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import { addCompaction, coverTime, file, subagentThread, threadAt } from "../transcript/thread.ts";
import { F, typeOf } from "./fields.ts";
import { foldCall, foldCallEnd, foldMessage, foldOutput, foldReasoning } from "./items.ts";
import type { State } from "./state.ts";
import { abortRun, endRun, foldError, foldPromptEvent, rollBack, startRun } from "./turns.ts";
import { foldTokenCount, foldUsageRecord } from "./usage.ts";

/** Returns the kind of event, where its type does not give it. */
type Handler = (state: State, record: ScannedRecord, index: EventIndex) => string | undefined;

/**
 * The parent's file does not say which call started which thread. It is taken to be the first that has none yet, in the
 * last response before the thread began.
 */
function spawningCall({ steps, symbols }: EventIndex, owner: StepIndex, time: number): StepIndex {
  const name = symbols.find("spawn_agent");
  const taken = new Set<StepIndex>();
  let found = NO_STEP;
  for (let step = steps.length - 1; step > owner; step--) {
    if (steps.kind[step] === StepKind.Subagent) taken.add(steps.parent[step]);
    if (steps.name[step] !== name || taken.has(step) || !(steps.start[step] <= time)) continue;
    const response = steps.parent[step];
    if (found !== NO_STEP && response !== steps.parent[found]) break;
    // A sub-agent is its own turn.
    const turn = steps.parent[response];
    if (turn === owner || steps.parent[turn] === owner) found = step;
  }
  return found || owner;
}

function foldHeader(state: State, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const time = index.events.time[row];
  const id = record.symbol(F.id);
  const parent = record.has(F.parentThread) ? index.recall(record.symbol(F.parentThread)) : NO_STEP;
  const thread =
    parent === NO_STEP
      ? threadAt(index.conversation(id, row))
      : subagentThread(index, spawningCall(index, parent, time), row, StepFlag.Inferred);
  index.remember(id || Number.NaN, thread.home);
  Object.assign(state, thread, { forkedAt: record.has(F.forkedFrom) ? time : Number.NaN });
}

function foldCompletedItem(state: State, record: ScannedRecord, index: EventIndex): string | undefined {
  return record.text(F.itemType) === "UserMessage" ? foldPromptEvent(state, record, index) : undefined;
}

function foldCompaction(state: State, { row }: ScannedRecord, index: EventIndex): undefined {
  addCompaction(state, index, row);
}

/** These keep track even within a copied run. */
const COUNTERS = new Map<string, Handler>([
  ["task_started", startRun],
  ["token_count", foldTokenCount],
  ["token_usage_record", foldUsageRecord],
]);

const HANDLERS = new Map<string, Handler>([
  ["session_meta", () => "session"],
  ["message", foldMessage],
  ["reasoning", foldReasoning],
  ["user_message", foldPromptEvent],
  ["item_completed", foldCompletedItem],
  ["task_complete", endRun],
  ["turn_aborted", abortRun],
  ["error", foldError],
  ["thread_rolled_back", rollBack],
  ["patch_apply_end", foldCallEnd],
  ["mcp_tool_call_end", foldCallEnd],
  ["exec_command_end", foldCallEnd],
  ["compacted", foldCompaction],
]);

function handlerOf(type: string): Handler | undefined {
  if (type.endsWith("_call")) return foldCall;
  return type.endsWith("_output") ? foldOutput : HANDLERS.get(type);
}

export function fold(state: State, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const type = typeOf(record);
  index.classify(row, spaced(type), Level.Info, record.number(F.time));
  // Only the first header is this thread's. A fork goes on with its parent's.
  if (type === "session_meta" && state.home === NO_STEP) foldHeader(state, record, index);
  state.home ||= index.conversation(0, row);
  coverTime(state, index, row);
  state.model = record.symbol(F.model) || state.model;
  COUNTERS.get(type)?.(state, record, index);
  const kind = state.isCopy ? "repeated" : handlerOf(type)?.(state, record, index);
  if (kind !== undefined) index.events.kind[row] = index.symbols.idOf(kind);
  if (index.events.step[row] === NO_STEP) file(state, index, row);
}
