import { asNumber, asText, type Fields } from "../../../model/json.ts";
import type { Overlay, OverlayRow } from "../../../model/overlay.ts";
import type { SourceReader } from "../../../model/step-view.ts";
import type { Row } from "../../../model/tables.ts";
import type { LoggedOverlay } from "../../format.ts";
import { printOverlay } from "../overlay-text.ts";
import { drawingAt } from "./drawing.ts";
import type { EventKind } from "./events.ts";

/** Events that name the conversation on screen, or follow one that does. */
const ON_SCREEN: EventKind[] = ["frame", "render", "segment", "message start", "append", "message end", "tool shown"];
const CHANGING: EventKind[] = [...ON_SCREEN, "flags cleared", "stopped", "stream end"];

/** What Stop appends on screen, with no event: "*[Response cancelled by user]*", after a blank line if there is text. */
const CANCELLED_NOTE_BYTES = 30;
/** No chat has this many messages, so a log that says so is damaged. */
const MAX_ROWS = 200_000;

/**
 * The few events that decide the state at a row, oldest first, found in the columns alone. Only the last event of each
 * kind about a message counts, and none before its last render or its start, which say all there is to say.
 */
function decidingRows(source: SourceReader, at: Row): Row[] {
  const { events, steps, symbols } = source.index;
  const role = new Map(CHANGING.map((kind, position) => [symbols.idOf(kind), position]));
  const roles = Int8Array.from({ length: Math.max(...role.keys()) + 1 }, (_, kind) => role.get(kind) ?? -1);
  const [frame, appStart] = [symbols.idOf("frame"), symbols.idOf("app start")];
  const resolving = (1 << CHANGING.indexOf("render")) | (1 << CHANGING.indexOf("message start"));
  const seen = new Uint16Array(MAX_ROWS + 1);
  const rows: Row[] = [];
  let conversation = -1;
  let total = Number.POSITIVE_INFINITY;
  let resolvedUpTo = 0;
  for (let row = at; row >= 0 && resolvedUpTo < total && events.kind[row] !== appStart; row--) {
    const kind = events.kind[row];
    const position = kind < roles.length ? roles[kind] : -1;
    if (position < 0) continue;
    const owner = steps.conversation[events.step[row]];
    if (position < ON_SCREEN.length) {
      if (conversation >= 0 && owner !== conversation) break;
      conversation = owner;
    }
    const subject = events.subject[row];
    if (seen[subject] & (1 << position) || (subject > 0 && seen[subject] & resolving) || subject > MAX_ROWS) continue;
    // A stream may end in a conversation that is not on screen, which is not known yet for the very last events.
    if (position < ON_SCREEN.length || owner === conversation) seen[subject] |= 1 << position;
    rows.push(row);
    if (kind === frame) total = asNumber(source.fields(row).total) ?? total;
    while (seen[resolvedUpTo + 1] & resolving) resolvedUpTo++;
  }
  return rows.filter((row) => steps.conversation[events.step[row]] === conversation).reverse();
}

function assistantRow(index: number, c: number | null): OverlayRow {
  return { index, role: "Assistant", s: 1, m: 1, ti: 0, c, trace: "live" };
}

function endStreaming(row: OverlayRow): void {
  row.s = 0;
  if (row.trace === "live") row.trace = "none";
}

function renderedRow(index: number, fields: Fields): OverlayRow {
  const ti = asNumber(fields.trace_items);
  const idle = fields.is_streaming ? "live" : "none";
  const trace = fields.should_interleave || ti ? (ti === 0 ? "empty" : "open") : idle;
  return {
    index,
    role: asText(fields.role),
    s: Number(fields.is_streaming === true),
    m: Number(fields.is_markdown === true),
    ti,
    c: asNumber(fields.content_len),
    trace,
  };
}

function applyToMessage(rows: OverlayRow[], index: number, kind: EventKind, fields: Fields): void {
  if (kind === "render") rows[index] = renderedRow(index, fields);
  else if (kind === "message start") rows[index] = assistantRow(index, 0);
  else if (kind !== "segment") {
    rows[index] ??= assistantRow(index, null);
    const row = rows[index];
    if (kind === "append") row.c = asNumber(fields.new_content_len);
    else if (kind === "tool shown")
      Object.assign(row, { ti: (asNumber(fields.live_trace_items) ?? 0) + 1, trace: "open" });
    else if (kind === "message end") {
      row.c = asNumber(fields.content_len);
      endStreaming(row);
    } else if (row.s === 1 && (kind === "stopped" || fields.status === "Cancelled")) {
      if (row.c !== null) row.c += CANCELLED_NOTE_BYTES + (row.c > 0 ? 2 : 0);
      endStreaming(row);
    }
  }
}

/** Chatty logs no render of a plain answer, so a gap after a user's message is one. */
function unloggedRow(index: number, before: OverlayRow | undefined, logsTraces: boolean): OverlayRow {
  if (before?.role !== "User")
    return { index, role: null, s: null, m: null, ti: null, c: null, trace: null, isInferred: true };
  return {
    index,
    role: "Assistant",
    s: 0,
    m: 1,
    ti: logsTraces ? 0 : null,
    c: null,
    trace: logsTraces ? "none" : null,
    isInferred: true,
  };
}

function overlayAt(source: SourceReader, at: Row): Overlay {
  const { events, symbols } = source.index;
  const rows: OverlayRow[] = [];
  let frame: Fields = {};
  // Later builds draw traces apart from the text, and log no render of any answer.
  let logsTraces = false;
  for (const row of decidingRows(source, at)) {
    const kind = symbols.texts[events.kind[row]] as EventKind;
    const fields = kind === "segment" ? {} : source.fields(row);
    logsTraces ||= kind === "segment" || fields.filtered !== undefined || fields.role === "Assistant";
    if (kind === "frame") {
      frame = fields;
      rows.length = Math.min(Math.max(0, Math.trunc(asNumber(frame.total) ?? rows.length)), MAX_ROWS);
    } else if (kind === "flags cleared") rows.slice(0, -1).forEach(endStreaming);
    else if (events.subject[row] > 0) applyToMessage(rows, events.subject[row] - 1, kind, fields);
  }
  const total = asNumber(frame.total);
  const visible = asNumber(frame.visible);
  const awaiting = typeof frame.is_awaiting === "boolean" ? frame.is_awaiting : null;
  return {
    visible,
    total,
    filtered: total === null || visible === null ? null : total - visible,
    awaiting,
    skeleton: awaiting,
    rows: Array.from(rows, (row, index) => row ?? unloggedRow(index, rows[index - 1], logsTraces)),
  };
}

export const overlay: LoggedOverlay = {
  from: "events",
  print: printOverlay,
  kinds: CHANGING,
  requiredKinds: ON_SCREEN,
  advice: {
    text: "Chatty overrides a bare level such as RUST_LOG=trace, so name the target when you start it:",
    command: "RUST_LOG=info,chatty_gpui::render=trace,chatty::chatty=debug",
  },
  at: overlayAt,
  drawingAt,
};
