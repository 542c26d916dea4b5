import type { EventIndex } from "../../../model/event-index.ts";
import { asNumber, asText } from "../../../model/json.ts";
import { formatBytes } from "../../../model/units.ts";
import { cluesFor } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import type { ScannedRecord } from "../../../scan/scanned-record.ts";
import { F } from "../log/events.ts";

/** A message that was last drawn with trace items and no text. */
export interface Textless {
  conversation: number;
  subject: number;
}

/** A stopped answer stays without text for good, so only the newest are kept. */
const MAX_TEXTLESS = 16;

export function watchRender(
  textless: Textless[],
  conversation: number,
  record: ScannedRecord,
  index: EventIndex,
): void {
  const length = record.number(F.contentLength);
  if (!(length > 0) || textless.length > 0) trackTextless(textless, conversation, record, index);
}

function trackTextless(textless: Textless[], conversation: number, record: ScannedRecord, index: EventIndex): void {
  const length = record.number(F.contentLength);
  const subject = index.events.subject[record.row];
  const at = textless.findIndex((message) => message.subject === subject && message.conversation === conversation);
  if (at >= 0 && length > 0) {
    textless.splice(at, 1);
    index.addClue(reflow.id, record.row);
  } else if (at < 0 && length === 0 && record.number(F.traceItems) > 0) {
    if (textless.push({ conversation, subject }) > MAX_TEXTLESS) textless.shift();
  }
}

export const reflow: Rule = {
  id: "reflow",
  title: "Reflow",
  severity: "notice",
  find: ({ index }) => cluesFor(index, reflow.id),
  describe: ({ fields }) => ({
    message: `Message ${asText(fields.index)} was drawn with only its trace, and then with ${formatBytes(asNumber(fields.content_len) ?? 0)} of text.`,
    next: "That is normal when a turn opens with a tool. If the layout shifts, this is the frame.",
  }),
};
