import { asNumber, asText, type Fields } from "../../../model/json.ts";
import type { Growth, MessageDrawing, Segment } from "../../../model/overlay.ts";
import { StepFlag } from "../../../model/step.ts";
import { type SourceReader, StepView } from "../../../model/step-view.ts";
import type { Row } from "../../../model/tables.ts";
import type { EventKind } from "./events.ts";

const MAX_POINTS = 240;
const MAX_PERIODS = 200;

/** The last event of a kind about a message, at or before a row and in its conversation; -1 if there is none. */
function lastAbout({ index }: SourceReader, at: Row, kind: EventKind, subject: number): Row {
  const { events, steps, symbols } = index;
  const wanted = symbols.idOf(kind);
  const conversation = steps.conversation[events.step[at]];
  for (let row = at; row >= steps.firstRow[conversation]; row--) {
    if (
      events.subject[row] === subject &&
      events.kind[row] === wanted &&
      steps.conversation[events.step[row]] === conversation
    )
      return row;
  }
  return -1;
}

function growthOf(source: SourceReader, turn: StepView): Growth | null {
  const { events, steps, symbols } = source.index;
  const append = symbols.idOf("append");
  const appends: Row[] = [];
  let last = turn.lastRow;
  for (
    let row = turn.firstRow, end = turn.lastRow > turn.firstRow ? turn.lastRow : turn.conversation.lastRow;
    row <= end;
    row++
  ) {
    if (events.step[row] !== turn.step && steps.parent[events.step[row]] !== turn.step) continue;
    if (events.kind[row] === append) appends.push(row);
    if (events.time[row] >= 0) last = row;
  }
  const start = events.time[turn.firstRow];
  const end = events.time[last];
  if (!(end > start)) return null;
  const stride = Math.ceil(appends.length / MAX_POINTS);
  const points = appends
    .filter((_, at) => at % stride === 0 || at === appends.length - 1)
    .map((row) => ({ time: events.time[row], bytes: asNumber(source.fields(row).new_content_len) ?? 0 }));
  const tools = turn
    .children()
    .filter((child) => child.has(StepFlag.ToolCall))
    .slice(0, MAX_PERIODS)
    .map(({ step, name, durationMs }) => {
      return {
        label: name,
        start: steps.start[step],
        end: durationMs === null ? end : steps.start[step] + durationMs,
        isTool: true,
      };
    });
  const firstOutput = Math.min(end, points[0]?.time ?? end, tools[0]?.start ?? end);
  return {
    start,
    end,
    points,
    periods: [{ label: "awaiting first token", start, end: firstOutput, isTool: false }, ...tools],
  };
}

/** Within one pass the cursor only moves forward, so it should stand at the furthest byte drawn so far. */
function segmentsOf(pass: readonly Fields[]): Segment[] {
  let furthest = 0;
  return pass.map((fields) => {
    const isRemainder = fields.kind === "remaining";
    const start = asNumber(fields.last_text_end) ?? 0;
    const wanted = asNumber(isRemainder ? fields.full_content_len : fields.text_before_len) ?? 0;
    const overlapEnd = start < furthest && wanted > start ? Math.min(furthest, wanted) : null;
    furthest = Math.max(furthest, wanted);
    const skipped = isRemainder ? `the message has only ${wanted} bytes` : `skipped: its snapshot ends at ${wanted}`;
    const label = isRemainder ? "remaining" : `before ${asText(fields.tool_name)}`;
    return { label, start, end: Math.max(start, wanted), overlapEnd, remark: wanted < start ? skipped : null };
  });
}

/** The whole pass over a message that is under way at a row, or else the one before. */
function passAt(source: SourceReader, at: Row, subject: number): Segment[] | null {
  const { events, symbols } = source.index;
  const segment = symbols.idOf("segment");
  const isInPass = (row: Row): boolean => events.kind[row] === segment && events.subject[row] === subject;
  const startsPass = events.kind[at] === symbols.idOf("render") && at + 1 < events.length && isInPass(at + 1);
  let first = startsPass ? at + 1 : lastAbout(source, at, "segment", subject);
  if (first < 0) return null;
  while (first > 0 && isInPass(first - 1)) first--;
  const pass: Fields[] = [];
  for (let row = first; row < events.length && isInPass(row) && pass.length < MAX_PERIODS; row++)
    pass.push(source.fields(row));
  return segmentsOf(pass);
}

export function drawingAt(source: SourceReader, at: Row, index: number): MessageDrawing {
  const start = lastAbout(source, at, "message start", index + 1);
  const growth = start < 0 ? null : growthOf(source, new StepView(source, source.index.events.step[start]));
  return { index, growth, segments: passAt(source, at, index + 1) };
}
