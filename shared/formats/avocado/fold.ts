import type { EventIndex, Name } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { spaced } from "../../model/phrase.ts";
import { Status, StepFlag, StepKind } from "../../model/step.ts";
import { BySymbol } from "../../model/symbols.ts";
import { NO_STEP, type StepIndex } from "../../model/tables.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import { ANSWERED_PROMPT, F, FAILED_OUTCOMES, FAILED_PROMPT } from "./fields.ts";

export interface State {
  /** The request of the row before, which the next row most likely shares. */
  key: number;
  request: StepIndex;
}

export function initialState(): State {
  return { key: Number.NaN, request: NO_STEP };
}

const REQUEST_FLAGS = StepFlag.UserTurn | StepFlag.User | StepFlag.Assistant;

const KINDS = new Map(
  Object.entries({
    received: "received",
    milestone: "milestone",
    result: "result",
    plan_generated: "plan generated",
    plan_attempt_failed: "attempt failed",
    plan_apply_failed: "apply failed",
    deterministic_plan_generated: "rule-based plan",
    chat_pipeline_start: "prompt",
    chat_pipeline_status: "progress",
    planner_hallucinated_prop: "prop stripped",
  }),
);

export function kindOf(phaseOrEvent: string): string {
  return KINDS.get(phaseOrEvent) ?? spaced(phaseOrEvent);
}

const PHASES = new BySymbol((name, symbols) => ({ name, kind: symbols.idOf(kindOf(name || "log")) }));
const OUTCOMES = new BySymbol((outcome, symbols) =>
  FAILED_OUTCOMES.has(outcome)
    ? { status: Status.Failed, level: Level.Error, clue: symbols.idOf(FAILED_PROMPT) }
    : { status: Status.Ok, level: Level.Info, clue: symbols.idOf(ANSWERED_PROMPT) },
);

function requestOf(state: State, record: ScannedRecord, index: EventIndex): StepIndex {
  const key = record.number(F.requestId);
  if (key === state.key) return state.request;
  let request = index.recall(key);
  if (request === NO_STEP) {
    const session = index.conversation(record.symbol(F.session), record.row);
    request = index.open(StepKind.Request, session, record.row, 0, REQUEST_FLAGS);
    index.amend(request, "part", record.row);
    index.remember(key, request);
  }
  state.key = key;
  state.request = request;
  return request;
}

/** Only `plan_generated` rows count: a result repeats the usage of its last plan. All zeros mean unknown. */
function addUsage(record: ScannedRecord, index: EventIndex, step: StepIndex): void {
  const input = record.number(F.inputTokens);
  const output = record.number(F.outputTokens);
  const cacheRead = record.number(F.cacheRead);
  if (!(input > 0 || output > 0 || cacheRead > 0)) return;
  const includesCache = record.text(F.plannerSource) === "openai";
  index.addUsage(step, {
    input: includesCache ? input - (cacheRead || 0) : input,
    cacheRead,
    cacheWrite: record.number(F.cacheWrite),
    output,
    costUsd: record.number(F.costUsd),
  });
}

/** A phase is logged when it ends. It began when the phase before it did, which the request keeps as its part. */
function addPhase(record: ScannedRecord, index: EventIndex, request: StepIndex, status: Status): StepIndex {
  const { events, steps } = index;
  const { row } = record;
  const elapsed = events.time[row] - events.time[steps.part[request]];
  index.amend(request, "part", row);
  return index.addFinished(
    StepKind.Phase,
    request,
    row,
    record.symbol(F.phase),
    status,
    elapsed >= 0 ? elapsed : Number.NaN,
  );
}

function endRequest(record: ScannedRecord, index: EventIndex, request: StepIndex, status: Status, ending: Name): void {
  const total = record.number(F.totalDurationMs);
  index.close(request, record.row, status, ending, total >= 0 ? total : index.elapsed(request, record.row));
}

/** Returns the level that the row deserves. */
function foldPhase(state: State, phase: string, record: ScannedRecord, index: EventIndex): Level {
  const { row } = record;
  const request = requestOf(state, record, index);
  switch (phase) {
    case "received":
      index.attach(row, request);
      return Level.Info;
    case "milestone":
      if (record.text(F.stage) === "done" && index.isOpen(request))
        endRequest(record, index, request, Status.Unknown, "no result");
      index.addFinished(StepKind.Span, request, row, record.symbol(F.stage), Status.Ok, Number.NaN);
      return Level.Info;
    case "tool_call": {
      const hasFailed = record.number(F.toolOk) === 0 || record.text(F.outcome) === "tool_error";
      const isDeferred = !hasFailed && record.number(F.toolAttempts) === 0;
      const status = hasFailed ? Status.Failed : isDeferred ? Status.Unknown : Status.Ok;
      const latency = isDeferred ? Number.NaN : record.number(F.toolLatencyMs);
      const step = index.addFinished(StepKind.Tool, request, row, record.symbol(F.toolName), status, latency);
      if (isDeferred) index.settle(step, status, "deferred");
      return hasFailed ? Level.Warn : Level.Info;
    }
    case "plan_attempt_failed":
    case "plan_apply_failed":
      addPhase(record, index, request, Status.Failed);
      return Level.Warn;
    case "plan_generated":
      addUsage(record, index, addPhase(record, index, request, Status.Ok));
      return Level.Info;
    case "result": {
      const { status, level, clue } = record.lookUp(F.outcome, OUTCOMES);
      endRequest(record, index, request, status, record.symbol(F.outcome));
      index.addClue(clue, row, { step: request, detail: record.number(F.promptHash) });
      return level;
    }
    default:
      addPhase(record, index, request, Status.Ok);
      return Level.Info;
  }
}

export function foldTelemetryRow(state: State, record: ScannedRecord, index: EventIndex): void {
  const { name, kind } = record.lookUp(F.phase, PHASES);
  index.classify(record.row, kind, Level.Info, record.number(F.time));
  const level = foldPhase(state, name, record, index);
  if (level !== Level.Info) index.events.level[record.row] = level;
}

export function foldServerLine(state: State, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const event = record.text(F.event);
  const isTelemetry = event === "chat_telemetry" && record.has(F.requestId);
  const { name, kind } = record.lookUp(isTelemetry ? F.phase : F.event, PHASES);
  index.classify(row, kind, record.level(F.level), record.number(record.has(F.time) ? F.time : F.clock));
  index.events.durationMs[row] = record.number(F.responseTimeMs);
  if (isTelemetry) foldPhase(state, name, record, index);
  else if (event !== "" && record.has(F.requestId)) {
    const isKnown = record.has(F.session) || index.recall(record.number(F.requestId)) !== NO_STEP;
    if (isKnown) index.attach(row, requestOf(state, record, index));
  }
}
