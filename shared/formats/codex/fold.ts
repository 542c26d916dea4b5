import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { spaced } from "../../model/phrase.ts";
import { StepFlag } from "../../model/step.ts";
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

/** The parent's file does not say which call started which thread. */
function spawningCall({ steps, symbols }: EventIndex, parent: StepIndex, time: number): StepIndex {
  const name = symbols.find("spawn_agent");
  for (let step = steps.length - 1; step > parent; step--)
    if (steps.name[step] === name && steps.conversation[step] === parent && steps.start[step] <= time) return step;
  return parent;
}

function foldHeader(state: State, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const time = index.events.time[row];
  const parent = record.has(F.parentThread) ? index.conversations.get(record.symbol(F.parentThread)) : undefined;
  const thread = parent
    ? subagentThread(index, spawningCall(index, parent, time), row, StepFlag.Inferred)
    : threadAt(index.conversation(record.symbol(F.id), row));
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
