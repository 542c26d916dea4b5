import type { EventIndex } from "../../../model/event-index.ts";
import { cluesFor } from "../../../rules/lookup.ts";
import type { Occurrence } from "../../../rules/rule.ts";
import type { ScannedRecord } from "../../../scan/scanned-record.ts";
import { F } from "../log/events.ts";

/** One drawing of one message: its tools in rising order, and then the text after them. */
export interface Pass {
  subject: number;
  tool: number;
  /** The largest snapshot so far, where the cursor should stand. */
  furthest: number;
}

/** Stands for the tool of the segment that ends a pass. */
const REMAINDER = 0xffffffff;

export function noPass(): Pass {
  return { subject: 0, tool: REMAINDER, furthest: 0 };
}

/** Segments are compared within a pass only: the cursor rightly goes back to 0 for each new one. */
export function watchSegment(pass: Pass, record: ScannedRecord, index: EventIndex): void {
  const { row } = record;
  const subject = index.events.subject[row];
  const tool = record.has(F.toolIndex) ? record.number(F.toolIndex) : REMAINDER;
  const cursor = record.number(F.cursor);
  const end = record.number(F.segmentEnd);
  if (subject !== pass.subject || tool <= pass.tool) pass.furthest = 0;
  if (cursor < pass.furthest) index.addClue("overlap", row, { item: tool, detail: pass.furthest });
  if (end < cursor)
    index.addClue(tool === REMAINDER ? "cursor_past_end" : "text_before_regressed", row, { item: tool });
  pass.subject = subject;
  pass.tool = tool;
  pass.furthest = Math.max(pass.furthest, end || 0);
}

/** A fault shows again in every frame, and is one finding for each conversation, message and tool. */
export function segmentFaults(index: EventIndex, rule: string): Occurrence[] {
  const { events, steps } = index;
  return cluesFor(index, rule).map((clue) => ({
    ...clue,
    within: clue.step ?? `${steps.conversation[events.step[clue.row]]} ${events.subject[clue.row]} ${clue.item}`,
  }));
}
