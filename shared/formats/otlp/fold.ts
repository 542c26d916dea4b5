import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { Status, statusNamed } from "../../model/step.ts";
import type { SymbolId } from "../../model/symbols.ts";
import { Table } from "../../model/table.ts";
import { declareFields, field } from "../../scan/fields.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";

export const F = declareFields({
  signal: field("tag", "signal"),
  time: field("time", "time"),
  name: field("symbol", "name"),
  service: field("symbol", "service"),
  durationMs: field("number", "durationMs"),
  status: field("tag", "status"),
  severityNumber: field("number", "severityNumber"),
  severityText: field("tag", "severityText"),
  trace: field("symbol", "traceId"),
  span: field("hash", "spanId"),
  parent: field("hash", "parentSpanId"),
  role: field("tag", "ai.role"),
  conversation: field("symbol", "ai.conversation"),
  model: field("symbol", "ai.model"),
  responseId: field("hash", "ai.responseId"),
  tool: field("symbol", "ai.tool"),
  callId: field("hash", "ai.callId"),
  agent: field("symbol", "ai.agent"),
  stopReason: field("tag", "ai.stopReason"),
  input: field("number", "ai.input"),
  output: field("number", "ai.output"),
  cacheRead: field("number", "ai.cacheRead"),
  cacheWrite: field("number", "ai.cacheWrite"),
  costUsd: field("number", "ai.costUsd"),
  hasPrompt: field("flag", "ai.hasPrompt"),
  hasAnswer: field("flag", "ai.hasAnswer"),
  statedStatus: field("tag", "ai.status"),
  startsTurn: field("flag", "ai.startsTurn"),
  isAbandoned: field("flag", "ai.isAbandoned"),
  isCallMissing: field("flag", "ai.isCallMissing"),
  isDurationUnknown: field("flag", "ai.isDurationUnknown"),
  isAbsentUnknown: field("flag", "ai.isAbsentUnknown"),
  requestedId: field("hash", "ai.calls.*.id"),
  requestedName: field("symbol", "ai.calls.*.name"),
});

export const Role = { None: 0, Other: 1, Model: 2, Tool: 3, Agent: 4 } as const;
export const Has = {
  Span: 1,
  Prompt: 2,
  Answer: 4,
  Usage: 8,
  CutOff: 16,
  NoTurn: 32,
  Abandoned: 64,
  NoCall: 128,
  ExactCounts: 256,
} as const;

const ROLES: Record<string, number> = { other: Role.Other, model: Role.Model, tool: Role.Tool, agent: Role.Agent };

/** One entry for each span or log record. Ids are hashes, and NaN where absent. */
export class SignalTable extends Table {
  row = new Uint32Array();
  trace = new Uint32Array();
  span = new Float64Array();
  parent = new Float64Array();
  conversation = new Uint32Array();
  /** Of the tool or the agent, or else of the span. */
  name = new Uint32Array();
  model = new Uint32Array();
  /** Of a tool's call, or of a model's response. */
  key = new Float64Array();
  durationMs = new Float64Array();
  input = new Float64Array();
  cacheRead = new Float64Array();
  cacheWrite = new Float64Array();
  output = new Float64Array();
  costUsd = new Float64Array();
  role = new Uint8Array();
  has = new Uint16Array();
}

/** The tool calls that models asked for. */
export class RequestedTable extends Table {
  signal = new Uint32Array();
  key = new Float64Array();
  name = new Uint32Array();
  position = new Uint32Array();
}

function durationOf(record: ScannedRecord): number {
  return record.number(F.isDurationUnknown) === 1 ? Number.NaN : record.number(F.durationMs);
}

function levelOf(log: ScannedRecord): Level {
  const severity = log.number(F.severityNumber);
  return severity >= 1 ? (Math.min(Level.Fatal, Math.ceil(severity / 4)) as Level) : log.level(F.severityText);
}

function classify(record: ScannedRecord, index: EventIndex, role: number): void {
  const { row } = record;
  const { events } = index;
  if (record.text(F.signal) === "span") {
    const hasFailed = record.text(F.status) === "error";
    const kind = record.symbol(role > Role.Other ? F.role : F.signal);
    index.classify(row, kind, hasFailed ? Level.Error : Level.Info, record.number(F.time));
    events.status[row] = statusNamed(record.text(F.statedStatus)) ?? (hasFailed ? Status.Failed : Status.Ok);
  } else index.classify(row, record.symbol(F.signal), levelOf(record), record.number(F.time));
  events.target[row] = record.symbol(F.service);
  events.durationMs[row] = durationOf(record);
}

function nameOf(record: ScannedRecord, role: number): SymbolId {
  if (role === Role.Tool && record.has(F.tool)) return record.symbol(F.tool);
  return record.symbol(role === Role.Agent && record.has(F.agent) ? F.agent : F.name);
}

/** Only takes notes: parents come after their children, and a trace may be spread over the whole source. */
export function fold(_state: null, record: ScannedRecord, index: EventIndex): void {
  const isSpan = record.text(F.signal) === "span";
  const role = ROLES[record.text(F.role)] ?? Role.None;
  classify(record, index, role);
  if (record.text(F.signal) === "metrics") {
    index.markAside(record.row);
    return;
  }
  const signals = index.ownTable(SignalTable);
  const requested = index.ownTable(RequestedTable);
  const at = signals.add();
  signals.row[at] = record.row;
  signals.role[at] = role;
  for (const column of ["trace", "conversation", "model"] as const) signals[column][at] = record.symbol(F[column]);
  for (const column of ["span", "parent", "input", "cacheRead", "cacheWrite", "output", "costUsd"] as const)
    signals[column][at] = record.number(F[column]);
  signals.durationMs[at] = durationOf(record);
  signals.name[at] = nameOf(record, role);
  signals.key[at] = record.number(role === Role.Tool ? F.callId : F.responseId);
  signals.has[at] =
    (isSpan ? Has.Span : 0) |
    (record.number(F.startsTurn) === 0 ? Has.NoTurn : 0) |
    (record.number(F.isAbandoned) === 1 ? Has.Abandoned : 0) |
    (record.number(F.isCallMissing) === 1 ? Has.NoCall : 0) |
    (record.number(F.isAbsentUnknown) === 1 ? Has.ExactCounts : 0) |
    (record.has(F.hasPrompt) ? Has.Prompt : 0) |
    (record.has(F.hasAnswer) ? Has.Answer : 0) |
    (record.has(F.input) || record.has(F.output) ? Has.Usage : 0) |
    (/^(?:length|max_tokens)$/i.test(record.text(F.stopReason)) ? Has.CutOff : 0);
  for (let position = 0; position < record.itemCount; position++) {
    const call = requested.add();
    requested.signal[call] = at;
    requested.key[call] = record.item(position).number(F.requestedId);
    requested.name[call] = record.item(position).symbol(F.requestedName);
    requested.position[call] = position;
  }
}
