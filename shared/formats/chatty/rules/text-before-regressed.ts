import { asText } from "../../../model/json.ts";
import { encodeText } from "../../../model/text.ts";
import type { Rule } from "../../../rules/rule.ts";
import { itemOf } from "../database/labels.ts";
import type { TraceItem } from "../database/trace-items.ts";
import { segmentFaults } from "./segment-faults.ts";

/** The size of the answer so far, as a stored call recorded it. Old rows have none, and sub-agents never do. */
export function snapshotOf({ body }: TraceItem): number | undefined {
  return body.text_before ? encodeText(asText(body.text_before)).length : undefined;
}

export const textBeforeRegressed: Rule = {
  id: "text_before_regressed",
  title: "Snapshot went back",
  severity: "warn",
  find: ({ index }) => segmentFaults(index, textBeforeRegressed.id),
  describe({ source, step, fields, occurrences: [{ detail }] }) {
    const [tool, own, earlier] =
      source.format.storage === "log"
        ? [fields.tool_name, fields.text_before_len, fields.last_text_end]
        : [step.name, snapshotOf(itemOf(step)), detail];
    return {
      message: `${asText(tool)} recorded ${asText(own)} bytes of text before it, though an earlier call had ${asText(earlier)}. It is drawn in the wrong place.`,
      next: "Check what text_before is taken from when a call starts: it must be the whole answer so far.",
    };
  },
};
