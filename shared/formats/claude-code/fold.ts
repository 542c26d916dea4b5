import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { Status, StepFlag, StepKind } from "../../model/step.ts";
import { BySymbol } from "../../model/symbols.ts";
import { EventFlag, NO_STEP, type StepIndex } from "../../model/tables.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import { followParent, rememberPlace } from "../transcript/branches.ts";
import {
  addCompaction,
  addMessage,
  addNote,
  addResult,
  coverTime,
  endTurn,
  file,
  interrupt,
  isSubagent,
  startTurn,
  subagentThread,
  type Thread,
  threadAt,
} from "../transcript/thread.ts";
import { F, Said } from "./fields.ts";
import { foldResponse } from "./responses.ts";

export interface State {
  main: Thread;
  /** A sub-agent's, which has a file of its own in all but the oldest versions. */
  side: Thread;
  agent: number;
  /** The latest turn, if it is a slash command that nothing has answered yet. */
  command: StepIndex;
  commandId: number;
}

export function initialState(): State {
  return { main: threadAt(), side: threadAt(), agent: 0, command: NO_STEP, commandId: 0 };
}

/** What a `user` line says: editor context counts only where it stands alone. */
function saidIn(record: ScannedRecord): number {
  let said = record.number(F.said);
  for (let position = 0; position < record.itemCount && (Number.isNaN(said) || said === Said.EditorContext); position++)
    said = record.item(position).number(F.blockSaid) || said;
  return said;
}

function startSubagent(state: State, record: ScannedRecord, index: EventIndex): void {
  const agent = record.number(F.agent);
  const named = index.recall(agent);
  const call = named || (saidIn(record) >= 0 ? index.recall(saidIn(record)) : NO_STEP);
  const doubt = call === NO_STEP ? StepFlag.Orphan : named === NO_STEP ? StepFlag.Inferred : 0;
  state.side = subagentThread(index, call || state.main.home, record.row, StepFlag.User | doubt);
  state.agent = agent || 0;
  index.remember(agent + 1, state.side.home);
}

/** A result, or news of a call's progress, says which sub-agent the call started. */
function linkSubagent(call: StepIndex, agent: number, index: EventIndex): void {
  if (call === NO_STEP || Number.isNaN(agent) || index.recall(agent) !== NO_STEP) return;
  index.remember(agent, call);
  const subagent = index.recall(agent + 1);
  if (subagent < call) return;
  if (index.steps.parent[subagent] !== call) index.move(subagent, call);
  index.setFlag(subagent, StepFlag.Orphan | StepFlag.Inferred, false);
}

function foldResults(thread: Thread, record: ScannedRecord, index: EventIndex): boolean {
  let hasResult = false;
  for (let position = 0; position < record.itemCount; position++) {
    const block = record.item(position);
    if (block.text(F.blockType) !== "tool_result") continue;
    const failure = record.number(F.isRejected) === 1 ? Status.Refused : Status.Failed;
    const call = addResult(
      thread,
      index,
      record.row,
      block.number(F.callId),
      block.number(F.isError) === 1 ? failure : Status.Ok,
    );
    linkSubagent(call, record.number(F.startedAgent), index);
    hasResult = true;
  }
  return hasResult;
}

/** A command that only prints something was no turn after all. */
function foldLocalOutput(state: State, record: ScannedRecord, index: EventIndex): string {
  const { main, command } = state;
  file(main, index, record.row);
  if (command === NO_STEP || command !== main.turn || main.response !== NO_STEP) return "command output";
  index.amend(command, "kind", StepKind.Span);
  index.amend(command, "name", index.symbols.idOf("command"));
  index.setFlag(command, StepFlag.UserTurn | StepFlag.User, false);
  index.settle(command, Status.Ok);
  main.turn = index.steps.part[command];
  index.amend(command, "part", 0);
  index.remember(state.commandId, main.turn || main.home);
  state.command = NO_STEP;
  return "command output";
}

function foldUser(state: State, thread: Thread, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  if (foldResults(thread, record, index)) return "tool result";
  if (index.steps.firstRow[thread.home] === row && isSubagent(thread)) return "prompt";
  if (record.number(F.isCompactSummary) === 1) {
    addMessage({ ...thread, turn: index.isOpen(thread.turn) ? thread.turn : NO_STEP }, index, row, StepFlag.System);
    return "summary";
  }
  const said = saidIn(record);
  if (record.number(F.isMeta) === 1 || said === Said.EditorContext) return "context";
  if (said === Said.LocalOutput) return foldLocalOutput(state, record, index);
  if (said === Said.Interrupt) {
    interrupt(thread, index, row);
    return "interrupt";
  }
  if (said === Said.Shell) {
    addNote(thread, index, row, "shell");
    return "shell";
  }
  const before = thread.turn;
  const turn = startTurn(thread, index, row, said === Said.Notification ? StepFlag.System : undefined);
  followParent(thread, index, turn, before, record.number(F.uuid), record.number(F.parent));
  if (said === Said.Command) Object.assign(state, { command: turn, commandId: record.number(F.uuid) });
  return said === Said.Notification ? "notification" : said === Said.Command ? "command" : "prompt";
}

function foldSystem(state: State, thread: Thread, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  const subtype = record.text(F.subtype);
  if (subtype === "local_command") return foldLocalOutput(state, record, index);
  if (subtype === "compact_boundary") {
    addCompaction(thread, index, row);
    return "compaction";
  }
  if (subtype === "api_error") {
    addNote(thread, index, row, "API request", Status.Failed);
    index.events.level[row] = Level.Warn;
    return "API retry";
  }
  if (subtype !== "turn_duration") return subtype.replaceAll("_", " ") || "system";
  if (index.isOpen(thread.turn) && thread.calls.length === 0) endTurn(thread, index, row, Status.Ok);
  return "turn end";
}

/** Returns the kind of event, where the line's type does not give it. */
function foldLine(state: State, thread: Thread, record: ScannedRecord, index: EventIndex): string | undefined {
  switch (record.text(F.type)) {
    case "assistant":
      return foldResponse(thread, record, index);
    case "user":
      return foldUser(state, thread, record, index);
    case "system":
      return foldSystem(state, thread, record, index);
    case "progress":
      index.attach(record.row, index.recall(record.number(F.progressOf)));
      linkSubagent(index.recall(record.number(F.progressOf)), record.number(F.startedAgent), index);
      return undefined;
    case "attachment":
      if (record.text(F.subtype) !== "queued_command") return undefined;
      addMessage(
        thread,
        index,
        record.row,
        record.number(F.said) === Said.Notification ? StepFlag.System : StepFlag.User,
      );
      return "queued prompt";
    default:
      return undefined;
  }
}

const KINDS = new BySymbol((type, symbols) => symbols.idOf(type.replaceAll("-", " ")));

export function fold(state: State, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const { events, steps } = index;
  const session = record.symbol(F.session);
  const uuid = record.number(F.uuid);
  index.classify(row, record.lookUp(F.type, KINDS), Level.Info, record.number(F.time));
  // A fork copies lines under its own id. They count where they stood first.
  if (index.recall(uuid) !== NO_STEP) {
    events.kind[row] = index.symbols.idOf("repeated");
    index.attach(row, session === 0 ? state.main.home : index.conversation(session, row));
    return;
  }
  if (
    (session !== 0 || (record.has(F.uuid) && state.main.home === NO_STEP)) &&
    (state.main.home === NO_STEP || steps.name[state.main.home] !== session)
  )
    state.main = threadAt(index.conversation(session, row));
  coverTime(state.main, index, row);

  const isSide = record.number(F.isSidechain) === 1;
  const isNewAgent =
    state.side.home === NO_STEP ||
    (record.has(F.agent) ? record.number(F.agent) !== state.agent : !record.has(F.parent));
  if (isSide && isNewAgent) startSubagent(state, record, index);
  const thread = isSide ? state.side : state.main;
  const turnBefore = thread.turn;
  const kind = foldLine(state, thread, record, index);
  if (kind !== undefined) events.kind[row] = index.symbols.idOf(kind);
  if (events.step[row] === NO_STEP) file(thread, index, row);
  if (!rememberPlace(thread, index, uuid, record.number(F.parent), thread.turn !== turnBefore))
    events.flags[row] |= EventFlag.Inferred;
}
