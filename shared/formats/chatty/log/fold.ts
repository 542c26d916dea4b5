import type { EventIndex } from "../../../model/event-index.ts";
import { known, Status, StepFlag, StepKind } from "../../../model/step.ts";
import { BySymbol } from "../../../model/symbols.ts";
import { EventFlag, NO_STEP, type StepIndex } from "../../../model/tables.ts";
import type { Field } from "../../../scan/fields.ts";
import type { ByShape, ScannedRecord } from "../../../scan/scanned-record.ts";
import { PANIC_GRAMMAR } from "../../tracing/grammars.ts";
import { classifyEvent, type Heading, headingOf } from "../../tracing/index.ts";
import { watchRender } from "../rules/reflow.ts";
import { watchSegment } from "../rules/segment-faults.ts";
import { watchFrame } from "../rules/whitespace-jump.ts";
import { stepKindOfTool } from "../tools.ts";
import { EVENTS, type EventKind, F } from "./events.ts";
import {
  abandonTurn,
  endTurn,
  initialState,
  SeenIn,
  type State,
  startTurn,
  streamingTurns,
  type Turn,
  turnIn,
} from "./turns.ts";

const HEADINGS: ByShape<Heading & { event: EventKind | "other" }> = {
  fields: [F.message, F.level, F.target],
  derive(record, symbols) {
    const kind = record.has(F.message) ? EVENTS[record.number(F.message)].kind : undefined;
    const heading = headingOf(F, record, symbols, kind && symbols.idOf(kind));
    return { event: kind ?? "other", kind: heading.kind, level: heading.level, target: heading.target };
  },
};

/** The id that `Some("id")` or a bare id names. `None` and `__pending__` name none. */
const CONVERSATION_IDS = new BySymbol((printed, symbols) => {
  const id = printed.replace(/^(?:Some\()?"|"\)?$/g, "");
  return id === "None" || id === "__pending__" ? 0 : symbols.idOf(id);
});

function conversationNamed(field: Field, record: ScannedRecord, index: EventIndex): StepIndex {
  const id = record.lookUp(field, CONVERSATION_IDS);
  return id === 0 ? NO_STEP : index.conversation(id, record.row);
}

function unowned(record: ScannedRecord, index: EventIndex): StepIndex {
  return index.conversation(0, record.row);
}

/** The latest turn of a conversation. A new chat's first turn starts before it has an id, and is adopted here. */
function turnOf(state: State, conversation: StepIndex, index: EventIndex): Turn | undefined {
  const own = conversation === NO_STEP ? undefined : turnIn(state, conversation, index);
  if (own) return own;
  const pending = turnIn(state, index.conversations.get(0) ?? NO_STEP, index);
  return conversation === NO_STEP ? pending : undefined;
}

function adoptPending(state: State, conversation: StepIndex, index: EventIndex): void {
  const pending = turnOf(state, NO_STEP, index);
  if (pending && index.isOpen(pending.step) && conversation !== NO_STEP) index.move(pending.step, conversation);
}

function pendingTurnShown(state: State, kind: EventKind, row: number, index: EventIndex): Turn | undefined {
  if (kind === "append" || kind === "message end" || index.steps.firstRow[state.shown] === row)
    adoptPending(state, state.shown, index);
  return turnOf(state, state.shown, index);
}

function foldRenderEvent(state: State, kind: EventKind, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  if (kind === "message start") {
    const turn = startTurn(state, state.shown || unowned(record, index), index, row);
    turn.subject = index.events.subject[row] = record.number(F.totalMessages) || 0;
    return;
  }
  const turn = turnIn(state, state.shown, index) ?? pendingTurnShown(state, kind, row, index);
  const isStreaming = turn !== undefined && index.isOpen(turn.step);
  index.attach(row, isStreaming ? turn.step : (kind === "append dropped" && turn?.step) || state.shown);
  const message = record.number(F.messageIndex);
  if (message >= 0) index.events.subject[row] = message + 1;
  else if (kind !== "frame" && kind !== "flags cleared" && turn) index.events.subject[row] = turn.subject;

  if (kind === "frame") watchFrame(state.frame, state.shown, record, index);
  else if (kind === "render") watchRender(state.textless, state.shown, record, index);
  else if (kind === "segment") watchSegment(state.pass, record, index);
  else if (kind !== "append") foldAnswerEvent(turn, isStreaming ? undefined : state.shown, kind, record, index);
}

/** `outside` is the conversation on screen, if no turn is streaming in it. */
function foldAnswerEvent(
  turn: Turn | undefined,
  outside: StepIndex | undefined,
  kind: EventKind,
  record: ScannedRecord,
  index: EventIndex,
): void {
  if (kind === "tool shown") announceCall(turn, SeenIn.View, record, index, outside);
  else if (kind === "message end" && turn && (outside === undefined || index.steps.status[turn.step] === Status.Ok))
    endTurn(turn, index, record.row, Status.Ok, "");
}

/** A call is announced by the stream and by the view, and a log may hold either or both. */
function announceCall(
  turn: Turn | undefined,
  seenIn: number,
  record: ScannedRecord,
  index: EventIndex,
  outside?: StepIndex,
): void {
  const { steps } = index;
  const { row } = record;
  const isUnannounced = (step: StepIndex): boolean => index.isOpen(step) && (steps.part[step] & seenIn) === 0;
  const earlier = stepWithId(turn, record, index, isUnannounced);
  if (earlier !== NO_STEP) {
    index.amend(earlier, "part", steps.part[earlier] | seenIn);
    index.attach(row, earlier);
    return;
  }
  const parent = (outside ?? turn?.step) || unowned(record, index);
  const step = index.open(
    stepKindOfTool(record.text(F.toolName)),
    parent,
    row,
    record.symbol(F.toolName),
    StepFlag.ToolCall,
  );
  index.amend(step, "part", seenIn);
  wait(turn, step, record, index);
}

/** Calls made in parallel may share an id, and are then taken in order. */
function stepWithId(
  turn: Turn | undefined,
  record: ScannedRecord,
  index: EventIndex,
  fits: (step: StepIndex) => boolean,
): StepIndex {
  const id = record.number(F.id);
  const step = turn?.waiting.find(({ key, step: waiting }) => key === id && fits(waiting))?.step ?? index.recall(id);
  return step !== NO_STEP && fits(step) ? step : NO_STEP;
}

/** Where results are not logged, calls would pile up for as long as a turn lasts. */
const MAX_WAITING = 200;

function wait(turn: Turn | undefined, step: StepIndex, record: ScannedRecord, index: EventIndex): void {
  index.remember(record.number(F.id), step);
  if (!turn) return;
  turn.waiting = turn.waiting.filter((earlier) => index.isOpen(earlier.step));
  if (turn.waiting.length === MAX_WAITING) index.settle(turn.waiting.shift()?.step ?? NO_STEP, Status.Unknown);
  turn.waiting.push({ key: record.number(F.id), step });
}

/** Ends the call or prompt with the record's id, or adds one whose start was not logged. */
function resolve(
  turn: Turn | undefined,
  kind: StepKind,
  status: Status,
  record: ScannedRecord,
  index: EventIndex,
): void {
  const { row } = record;
  const step = stepWithId(turn, record, index, (begun) => index.steps.lastRow[begun] === index.steps.firstRow[begun]);
  if (step !== NO_STEP) index.close(step, row, status);
  else {
    const orphan = index.open(kind, turn?.step ?? unowned(record, index), row);
    index.close(orphan, row, status, "start not logged", Number.NaN);
  }
  if (turn) turn.askedAt = index.events.time[row];
}

function addRequest(turn: Turn | undefined, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const time = index.events.time[row];
  const durationMs = turn && time >= turn.askedAt ? Math.round((time - turn.askedAt) * 1000) / 1000 : Number.NaN;
  const step = index.addFinished(StepKind.Request, turn?.step ?? unowned(record, index), row, 0, Status.Ok, durationMs);
  index.addUsage(
    step,
    {
      input: known(record.number(F.input)),
      cacheRead: known(record.number(F.cacheRead)),
      cacheWrite: known(record.number(F.cacheWrite)),
      output: known(record.number(F.output)),
      costUsd: null,
    },
    record.number(F.request),
  );
  if (turn) turn.askedAt = time;
}

/** Events of the model's stream name no conversation, so they go to the turn that is streaming. */
function foldModelEvent(state: State, kind: EventKind, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const streaming = streamingTurns(state, index);
  const turn = streaming.at(-1);
  if (streaming.length > 1) index.events.flags[row] |= EventFlag.Inferred;
  if (kind === "tool call") announceCall(turn, SeenIn.Stream, record, index);
  else if (kind === "tool result") resolve(turn, StepKind.Tool, Status.Ok, record, index);
  else if (kind === "tool error") resolve(turn, StepKind.Tool, Status.Failed, record, index);
  else if (kind === "usage") addRequest(turn, record, index);
  else if (kind === "approval end") {
    resolve(turn, StepKind.Approval, record.number(F.approved) === 0 ? Status.Refused : Status.Ok, record, index);
  } else if (kind === "stall") {
    index.addFinished(StepKind.Span, turn?.step ?? unowned(record, index), row, 0, Status.Failed, Number.NaN);
    if (turn) turn.hasStalled = true;
  } else {
    const step = index.open(
      kind === "approval" ? StepKind.Approval : StepKind.Clarification,
      turn?.step ?? unowned(record, index),
      row,
    );
    wait(turn, step, record, index);
  }
}

function foldStreamEvent(state: State, kind: EventKind | "other", record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const conversation = conversationNamed(F.streamConversation, record, index);
  if (kind === "promoted" || (kind !== "stream start" && !turnOf(state, conversation, index)))
    adoptPending(state, conversation, index);
  if (kind === "stream start") {
    const latest = streamingTurns(state, index).findLast(({ hasStream }) => !hasStream);
    const turn = latest ?? startTurn(state, conversation || unowned(record, index), index, row);
    turn.hasStream = true;
    index.attach(row, turn.step);
    return;
  }
  const turn = turnOf(state, conversation, index);
  if (!turn) {
    index.attach(row, kind === "stream error" ? conversation || unowned(record, index) : conversation);
    return;
  }
  index.attach(row, kind === "other" && !index.isOpen(turn.step) ? conversation : turn.step);
  const status = kind === "stream end" ? record.text(F.status) : "";
  if (kind === "stream error" || status.startsWith("Error"))
    endTurn(turn, index, row, Status.Failed, turn.hasStalled ? "stalled" : "error");
  else if (kind === "stopped" || status === "Cancelled") endTurn(turn, index, row, Status.Unfinished, "stopped");
  else if (kind === "stream end") endTurn(turn, index, row, Status.Ok, "");
  else if (kind === "empty turn") endTurn(turn, index, row, Status.Failed, "empty, not saved");
  else if (kind === "superseded") index.settle(turn.displaced, Status.Unfinished, "superseded");
  else if (kind === "stale end") {
    // The end just logged was the older stream's.
    const endRow = index.steps.lastRow[turn.step];
    index.reopen(turn.step);
    index.close(turn.displaced, endRow, Status.Unfinished, "superseded");
    index.events.subject[endRow] = 0;
  }
}

export function fold(state: State, record: ScannedRecord, index: EventIndex): void {
  const heading = record.ofShape(HEADINGS);
  const kind = heading.event;
  classifyEvent(F, record, index, heading);
  switch (kind) {
    case "frame":
    case "append":
    case "message start":
    case "message end":
      if (record.symbol(F.shownConversation) !== state.shownSymbol && record.has(F.shownConversation)) {
        state.shownSymbol = record.symbol(F.shownConversation);
        state.shown = conversationNamed(F.shownConversation, record, index);
      }
      foldRenderEvent(state, kind, record, index);
      break;
    case "render":
    case "segment":
    case "tool shown":
    case "append dropped":
    case "flags cleared":
      foldRenderEvent(state, kind, record, index);
      break;
    case "tool call":
    case "tool result":
    case "tool error":
    case "usage":
    case "stall":
    case "approval":
    case "approval end":
    case "clarification":
      foldModelEvent(state, kind, record, index);
      break;
    case "prompt":
      state.prompt = record.row + 1;
      break;
    case "app start":
      for (const turn of streamingTurns(state, index)) abandonTurn(turn, index, Status.Unknown, "no end logged");
      Object.assign(state, initialState());
      break;
    default:
      if (record.grammar === PANIC_GRAMMAR) {
        for (const turn of streamingTurns(state, index)) endTurn(turn, index, record.row, Status.Failed, "panic");
      } else if (record.has(F.streamConversation) || kind === "stream error")
        foldStreamEvent(state, kind, record, index);
      else if (record.has(F.shownConversation)) {
        index.attach(record.row, conversationNamed(F.shownConversation, record, index));
      }
  }
}
