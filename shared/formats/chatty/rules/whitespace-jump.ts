import type { EventIndex } from "../../../model/event-index.ts";
import { asText } from "../../../model/json.ts";
import { cluesFor } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import type { ScannedRecord } from "../../../scan/scanned-record.ts";
import { F } from "../log/events.ts";

/** The last frame. */
export interface Frame {
  conversation: number;
  /** How many messages it showed, if it was awaiting the first token; else infinite. */
  visibleWhileAwaiting: number;
}

export function noFrame(): Frame {
  return { conversation: 0, visibleWhileAwaiting: Number.POSITIVE_INFINITY };
}

export function watchFrame(last: Frame, conversation: number, record: ScannedRecord, index: EventIndex): void {
  const visible = record.number(F.visible);
  const isAwaiting = record.number(F.isAwaiting) === 1;
  // A new chat gets its id while it waits.
  const isSame = conversation === last.conversation || last.conversation === 0;
  if (isSame && !isAwaiting && visible > last.visibleWhileAwaiting)
    index.addClue(whitespaceJump.id, record.row, { detail: last.visibleWhileAwaiting });
  last.conversation = conversation;
  last.visibleWhileAwaiting = isAwaiting ? visible : Number.POSITIVE_INFINITY;
}

export const whitespaceJump: Rule = {
  id: "whitespace_jump",
  title: "Whitespace jump",
  severity: "notice",
  find: ({ index }) => cluesFor(index, whitespaceJump.id),
  describe: ({ fields, occurrences: [{ detail: before }] }) => ({
    message: `The list went from ${before} to ${asText(fields.visible)} visible messages as the first token came.`,
    next: "Builds that hide the empty answer do this on every turn. If the view jumps, compare the skeleton's height with the row's.",
  }),
};
