import type { EventIndex } from "../../../model/event-index.ts";
import { asText } from "../../../model/json.ts";
import { rowsOfKind } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";

const OBEYED = ["stopped", "stream end", "pending cancelled"];
const MOVED_ON = ["stop", "prompt", "message start", "stream start", "app start"];

/** Chatty stops a stream within the click's own handler, so a second without that is proof. */
const GRACE_MS = 1000;

function isIgnored({ events, symbols }: EventIndex, stop: number): boolean {
  for (let row = stop + 1; row < events.length; row++) {
    const kind = symbols.texts[events.kind[row]];
    if (MOVED_ON.includes(kind) || events.time[row] - events.time[stop] > GRACE_MS) return true;
    if (OBEYED.includes(kind)) return false;
  }
  // "Nothing after it" is how the fault looks in a quiet log. The finding is withdrawn if the rest arrives.
  return true;
}

export const ignoredStop: Rule = {
  id: "ignored_stop",
  title: "Stop did nothing",
  severity: "warn",
  find: ({ index }) =>
    rowsOfKind(index, "stop")
      .filter((row) => isIgnored(index, row))
      .map((row) => ({ row })),
  describe: ({ fields }) => ({
    message: `Stop was pressed in conversation ${asText(fields.conv_id)}, but no stream was found to stop.`,
    next: "Check under which id the stream was registered. That of a new chat is __pending__ until it is promoted.",
  }),
};
