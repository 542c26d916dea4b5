import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { SEEMS_UNFINISHED, Status, StepFlag, StepKind } from "../../model/step.ts";
import { BySymbol } from "../../model/symbols.ts";
import { EventFlag, NO_STEP, type Row, type StepIndex } from "../../model/tables.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import { F } from "./fields.ts";
import { addWriter, fits, likeliestWriter, type Move, removeWriter, type Writer, type Writers } from "./ownership.ts";
import { uncountedCall } from "./rules/uncounted-call.ts";

type Handler = (writers: Writers, record: ScannedRecord, index: EventIndex) => void;

/** A shutdown's duration leads back to its session's start within about 10 ms. */
const START_TOLERANCE_MS = 25;

function markInferred(index: EventIndex, row: Row): void {
  index.events.flags[row] |= EventFlag.Inferred;
}

function isInferred({ events }: EventIndex, row: Row): boolean {
  return (events.flags[row] & EventFlag.Inferred) !== 0;
}

function innermost(writer: Writer): StepIndex {
  return writer.turn || writer.run || writer.session;
}

/** Chooses who wrote a line that names no session. */
function claim(writers: Writers, record: ScannedRecord, index: EventIndex, move: Move): Writer {
  const { row } = record;
  const time = index.events.time[row];
  const turnIndex = record.number(F.turnIndex);
  const writer =
    likeliestWriter(writers, move, turnIndex, time) ?? addWriter(writers, index.conversation(0, row), time);
  // One process may run its tools one after another, so for a call an open turn is proof enough.
  const isInOrder = (move === "call" && writer.turn !== NO_STEP) || fits(writer, move, turnIndex, time);
  if (writers.length > 1 || writer.isDoubtful || !isInOrder) markInferred(index, row);
  writer.lastSeenAt = time;
  writer.hasCrashed = false;
  return writer;
}

/** The ending to give what the latest line cuts off. */
function provenOr(ending: string, index: EventIndex): string {
  return isInferred(index, index.events.length - 1) ? SEEMS_UNFINISHED : ending;
}

function endTurn(writer: Writer, index: EventIndex, ending: string): void {
  for (const { step } of writer.calls) index.settle(step, Status.Unfinished, ending || provenOr("", index));
  if (writer.calls.length > 0) writer.calls = [];
  if (index.isOpen(writer.turn)) index.settle(writer.turn, Status.Unfinished);
  writer.turn = NO_STEP;
}

function endRun(writer: Writer, index: EventIndex, ending: string): void {
  endTurn(writer, index, "");
  if (index.isOpen(writer.run)) index.settle(writer.run, Status.Unfinished, provenOr(ending, index));
  writer.run = NO_STEP;
  writer.turnIndex = -1;
}

function endProcess(writers: Writers, writer: Writer, index: EventIndex, ending: string): void {
  if (writer.hasCrashed) index.settle(writer.run, Status.Failed, "crashed");
  endRun(writer, index, ending);
  for (const { step } of writer.agents) index.settle(step, Status.Unfinished);
  removeWriter(writers, writer);
}

const logStart: Handler = (writers, record, index) => {
  const { row } = record;
  const session = index.conversation(record.symbol(F.sessionId), row);
  index.attach(row, session);
  for (const writer of writers.filter((other) => other.hasCrashed || other.session === session)) {
    endProcess(writers, writer, index, "no end logged");
  }
  addWriter(writers, session, index.events.time[row]);
};

const sessionStart: Handler = (writers, record, index) => {
  const time = index.events.time[record.row];
  const session = index.conversation(record.symbol(F.sessionId), record.row);
  const writer = writers.find((other) => other.session === session) ?? addWriter(writers, session, time);
  index.attach(record.row, session);
  writer.startedAt = writer.lastSeenAt = time;
  writer.isAdrift = false;
};

const shutdown: Handler = (writers, record, index) => {
  const { row } = record;
  const startedAt = index.events.time[row] - record.number(F.durationMs);
  const matches = writers.filter((writer) => Math.abs(writer.startedAt - startedAt) <= START_TOLERANCE_MS);
  const unstarted = writers.filter((writer) => Number.isNaN(writer.startedAt));
  const candidates = matches.length > 0 ? matches : unstarted.length > 0 ? unstarted : writers;
  const writer = claim([...candidates], record, index, "other");
  if (writers.length > 1) markInferred(index, row);
  if (candidates.length > 1) for (const other of candidates) other.isDoubtful = true;
  index.attach(row, writer.session);
  index.events.durationMs[row] = record.number(F.durationMs);
  if (writers.includes(writer)) endProcess(writers, writer, index, "shut down");
};

/** A sub-agent's process writes a session of its own, which names no parent. Its prompt is the task it was given. */
function adoptSubagent(writers: Writers, session: StepIndex, given: number, index: EventIndex): void {
  const { parent } = index.steps;
  if (Number.isNaN(given) || parent[session] !== NO_STEP) return;
  const agent = writers.flatMap(({ agents }) => agents).find(({ task, step }) => step < session && task === given);
  if (!agent) return;
  agent.task = undefined;
  index.move(session, agent.step, StepFlag.Inferred);
}

const prompt: Handler = (writers, record, index) => {
  const writer = claim(writers, record, index, "prompt");
  endRun(writer, index, "no end logged");
  if (writers.length > 1) adoptSubagent(writers, writer.session, record.number(F.givenTask), index);
  writer.isAdrift = false;
  writer.run = index.open(StepKind.Turn, writer.session, record.row, 0, StepFlag.UserTurn | StepFlag.User);
};

const runEnd: Handler = (writers, record, index) => {
  const writer = claim(writers, record, index, "runEnd");
  index.attach(record.row, writer.session);
  index.close(writer.run, record.row, Status.Ok);
  endRun(writer, index, "");
  writer.isAdrift = false;
};

const turnStart: Handler = (writers, record, index) => {
  const writer = claim(writers, record, index, "turnStart");
  endTurn(writer, index, "");
  writer.run ||= index.open(StepKind.Turn, writer.session, record.row);
  writer.turn = index.open(StepKind.Request, writer.run, record.row, 0, StepFlag.Assistant);
  writer.turnIndex = record.number(F.turnIndex);
  writer.resultsInTurn = 0;
  writer.isAdrift = false;
};

const turnEnd: Handler = (writers, record, index) => {
  const writer = claim(writers, record, index, "turnEnd");
  if (writer.turn === NO_STEP) index.attach(record.row, innermost(writer));
  index.close(writer.turn, record.row, Status.Ok);
  const logged = writer.resultsInTurn + writer.calls.length;
  if (record.number(F.toolResultCount) > logged && writer.turn !== NO_STEP && !isInferred(index, record.row))
    index.addClue(uncountedCall.id, record.row, { detail: logged });
  // The turn counts a result for a call that a hook or policy stopped, though none was logged.
  endTurn(writer, index, record.number(F.toolResultCount) > writer.resultsInTurn ? "blocked" : "");
  writer.turnIndex = record.number(F.turnIndex);
  writer.isAdrift = false;
};

const toolCall: Handler = (writers, record, index) => {
  const writer = claim(writers, record, index, "call");
  const step = index.open(StepKind.Tool, innermost(writer), record.row, record.symbol(F.toolName), StepFlag.ToolCall);
  writer.calls.push({ key: record.number(F.callId), step });
};

/** Finds the call or sub-agent that a line ends by its id. The line's owner is as certain as that step's. */
function takePending(writers: Writers, list: "calls" | "agents", key: number, row: Row, index: EventIndex): StepIndex {
  for (const writer of writers) {
    const pending = writer[list];
    for (let at = 0; at < pending.length; at++) {
      const { step } = pending[at];
      if (pending[at].key !== key) continue;
      if (at === pending.length - 1) pending.pop();
      else pending.splice(at, 1);
      if (list === "calls") writer.resultsInTurn++;
      writer.lastSeenAt = index.events.time[row];
      writer.hasCrashed = false;
      if (index.steps.flags[step] & StepFlag.Inferred) markInferred(index, row);
      return step;
    }
  }
  return NO_STEP;
}

const toolResult: Handler = (writers, record, index) => {
  const { row } = record;
  const ok = record.number(F.ok);
  const status = ok === 0 ? Status.Failed : ok === 1 ? Status.Ok : Status.Unknown;
  const call = takePending(writers, "calls", record.number(F.callId), row, index);
  const step =
    call ||
    index.open(StepKind.Tool, innermost(claim(writers, record, index, "strayResult")), row, record.symbol(F.toolName));
  index.close(step, row, status, call === NO_STEP ? "call not logged" : "", record.number(F.durationMs));
  if (ok === 0) index.events.level[row] = Level.Error;
};

const subagentStart: Handler = (writers, record, index) => {
  const subagentTool = index.symbols.idOf("subagent");
  const callOf = ({ calls }: Writer): StepIndex =>
    calls.findLast(({ step }) => index.steps.name[step] === subagentTool)?.step ?? NO_STEP;
  const callers = writers.filter((writer) => callOf(writer) !== NO_STEP);
  const writer = claim(callers.length > 0 ? callers : writers, record, index, "other");
  if (writers.length > 1) markInferred(index, record.row);
  const parent = callOf(writer) || innermost(writer);
  const step = index.open(StepKind.Subagent, parent, record.row, record.symbol(F.agentType));
  writer.agents.push({ key: record.number(F.agentId), step, task: record.number(F.task) });
};

const subagentStop: Handler = (writers, record, index) => {
  const { row } = record;
  const hasFailed = record.has(F.exitCode) && record.number(F.exitCode) !== 0;
  const step =
    takePending(writers, "agents", record.number(F.agentId), row, index) ||
    index.open(StepKind.Subagent, innermost(claim(writers, record, index, "other")), row, record.symbol(F.agentType));
  const durationMs = index.steps.firstRow[step] === row ? Number.NaN : index.elapsed(step, row);
  index.close(step, row, hasFailed ? Status.Failed : Status.Ok, "", durationMs);
  if (hasFailed) index.events.level[row] = Level.Error;
};

const crash: Handler = (writers, record, index) => {
  const writer = claim(writers, record, index, "other");
  if (writers.length > 1) for (const other of writers) other.isDoubtful = true;
  writer.hasCrashed = true;
  const step = index.addFinished(
    StepKind.Span,
    innermost(writer),
    record.row,
    record.symbol(F.event),
    Status.Failed,
    Number.NaN,
  );
  index.settle(step, Status.Failed, "crash");
  // Should the process go on after all, its later lines end these steps again.
  for (const call of writer.calls) index.settle(call.step, Status.Unfinished, provenOr("", index));
  index.settle(writer.turn, Status.Unfinished);
  index.settle(writer.run, Status.Failed, "crashed");
};

const other: Handler = (writers, record, index) => {
  index.attach(record.row, innermost(claim(writers, record, index, "other")));
};

const HANDLERS = new Map<string, [kind: string, handle: Handler]>([
  ["session/log_start", ["log start", logStart]],
  ["session/start", ["session start", sessionStart]],
  ["session/shutdown", ["shutdown", shutdown]],
  ["agent/before_start", ["prompt", prompt]],
  ["agent/end", ["run end", runEnd]],
  ["turn/start", ["turn start", turnStart]],
  ["turn/end", ["turn end", turnEnd]],
  ["tool/call", ["tool call", toolCall]],
  ["tool/result", ["tool result", toolResult]],
  ["subagent/start", ["subagent start", subagentStart]],
  ["subagent/stop", ["subagent stop", subagentStop]],
  ["error/uncaught_exception", ["exception", crash]],
  ["error/unhandled_rejection", ["rejection", crash]],
]);

const EVENTS = new BySymbol(
  (category) =>
    new BySymbol((event, symbols) => {
      const [kind, handle] = HANDLERS.get(`${category}/${event}`) ?? [`${category} ${event}`, other];
      return { kind: symbols.idOf(kind), level: category === "error" ? Level.Error : Level.Info, handle };
    }),
);

export const fold: Handler = (writers, record, index) => {
  const { kind, level, handle } = record.lookUp(F.event, record.lookUp(F.category, EVENTS));
  index.classify(record.row, kind, level, record.number(F.time));
  handle(writers, record, index);
};
