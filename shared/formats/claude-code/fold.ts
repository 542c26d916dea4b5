import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { spaced } from "../../model/phrase.ts";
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
  steer,
  type Thread,
  threadAt,
} from "../transcript/thread.ts";
import { F, Said, saidIn } from "./fields.ts";
import { foldResponse } from "./responses.ts";
import { linkSubagent, startSubagent } from "./subagents.ts";

/** A prompt that follows a result this closely was typed while the tool ran. */
const STEERING_MS = 5000;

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

function foldResult(thread: Thread, record: ScannedRecord, block: ScannedRecord, index: EventIndex): void {
  const key = block.number(F.callId);
  const asked = index.recall(key);
  // A side question replays its parent's results.
  if (index.steps.lastRow[asked] !== index.steps.firstRow[asked]) return;
  const failure = record.number(F.isRejected) === 1 ? Status.Refused : Status.Failed;
  const status = block.number(F.isError) === 1 ? failure : Status.Ok;
  linkSubagent(addResult(thread, index, record.row, key, status), record, index);
}

function foldResults(thread: Thread, record: ScannedRecord, index: EventIndex): boolean {
  let hasResult = false;
  for (let position = 0; position < record.itemCount; position++) {
    const block = record.item(position);
    if (block.text(F.blockType) !== "tool_result") continue;
    foldResult(thread, record, block, index);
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

function foldPrompt(thread: Thread, record: ScannedRecord, index: EventIndex, flags?: number): StepIndex {
  const { row } = record;
  const before = thread.turn;
  const isAfterResult = thread.calls.length === 0 && index.events.time[row] - thread.askedAt < STEERING_MS;
  if (isAfterResult && !isSubagent(thread)) steer(thread, index, row);
  const turn = startTurn(thread, index, row, flags);
  followParent(thread, index, turn, before, record.number(F.uuid), record.number(F.parent));
  return turn;
}

function foldUser(state: State, thread: Thread, record: ScannedRecord, index: EventIndex): string {
  const { row } = record;
  if (foldResults(thread, record, index)) return "tool result";
  if (index.steps.firstRow[thread.home] === row && isSubagent(thread)) return "prompt";
  if (record.number(F.isCompactSummary) === 1) {
    addMessage({ ...thread, turn: index.isOpen(thread.turn) ? thread.turn : NO_STEP }, index, row, StepFlag.System);
    return "summary";
  }
  if (record.number(F.isMeta) === 1) return "context";
  switch (saidIn(record)) {
    case Said.EditorContext:
      return "context";
    case Said.LocalOutput:
      return foldLocalOutput(state, record, index);
    case Said.Interrupt:
      interrupt(thread, index, row);
      return "interrupt";
    case Said.Shell:
      addNote(thread, index, row, "shell");
      return "shell";
    case Said.Notification:
      if (index.isOpen(thread.turn)) addMessage(thread, index, row, StepFlag.System);
      else foldPrompt(thread, record, index, StepFlag.System);
      return "notification";
    case Said.Command:
      state.command = foldPrompt(thread, record, index);
      state.commandId = record.number(F.uuid);
      return "command";
    default:
      foldPrompt(thread, record, index);
      return "prompt";
  }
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
  if (subtype !== "turn_duration") return spaced(subtype) || "system";
  if (index.isOpen(thread.turn) && thread.calls.length === 0) endTurn(thread, index, row, Status.Ok);
  return "turn end";
}

function foldProgress(record: ScannedRecord, index: EventIndex): undefined {
  const call = index.recall(record.number(F.progressOf));
  index.attach(record.row, call);
  linkSubagent(call, record, index);
}

function foldAttachment(thread: Thread, record: ScannedRecord, index: EventIndex): string | undefined {
  if (record.text(F.subtype) !== "queued_command") return undefined;
  const isNotification = record.number(F.said) === Said.Notification;
  addMessage(thread, index, record.row, isNotification ? StepFlag.System : StepFlag.User);
  return "queued prompt";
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
      return foldProgress(record, index);
    case "attachment":
      return foldAttachment(thread, record, index);
    default:
      return undefined;
  }
}

function beginsSession({ main }: State, record: ScannedRecord, index: EventIndex): boolean {
  const session = record.symbol(F.session);
  if (main.home === NO_STEP) return session !== 0 || record.has(F.uuid);
  return session !== 0 && session !== index.steps.name[main.home];
}

/** The oldest versions give a sub-agent no id, and its first line no parent. */
function beginsSubagent({ side, agent }: State, record: ScannedRecord): boolean {
  if (side.home === NO_STEP) return true;
  return record.has(F.agent) ? record.number(F.agent) !== agent : !record.has(F.parent);
}

function threadOf(state: State, record: ScannedRecord, index: EventIndex): Thread {
  if (beginsSession(state, record, index))
    state.main = threadAt(index.conversation(record.symbol(F.session), record.row));
  if (record.number(F.isSidechain) !== 1) return state.main;
  if (beginsSubagent(state, record)) {
    state.side = startSubagent(state.main.home, record, index);
    state.agent = record.number(F.agent) || 0;
  }
  return state.side;
}

const KINDS = new BySymbol((type, symbols) => symbols.idOf(type.replaceAll("-", " ")));

export function fold(state: State, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const { events } = index;
  const session = record.symbol(F.session);
  const uuid = record.number(F.uuid);
  index.classify(row, record.lookUp(F.type, KINDS), Level.Info, record.number(F.time));
  // A fork copies lines under its own id. They count where they stood first.
  if (index.recall(uuid) !== NO_STEP) {
    events.kind[row] = index.symbols.idOf("repeated");
    index.attach(row, session === 0 ? state.main.home : index.conversation(session, row));
    return;
  }
  const thread = threadOf(state, record, index);
  coverTime(state.main, index, row);
  const turnBefore = thread.turn;
  const kind = foldLine(state, thread, record, index);
  if (kind !== undefined) events.kind[row] = index.symbols.idOf(kind);
  if (events.step[row] === NO_STEP) file(thread, index, row);
  if (!rememberPlace(thread, index, uuid, record.number(F.parent), thread.turn !== turnBefore))
    events.flags[row] |= EventFlag.Inferred;
}
