import { asNumber, asText } from "../../../model/json.ts";
import { formatBytes } from "../../../model/units.ts";
import { rowsOfKind } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";

export const droppedAppend: Rule = {
  id: "dropped_append",
  title: "Text dropped",
  severity: "error",
  *find(source) {
    for (const row of rowsOfKind(source.index, "append dropped"))
      yield { row, key: asText(source.fields(row).message) };
  },
  describe: ({ fields }) => ({
    message: `${formatBytes(asNumber(fields.delta_len) ?? 0)} of streamed text never reached the screen: ${asText(fields.message).replace(/^.*?: /, "")}.`,
    next: "Look just before it for what ended the message early: Stop, a finalize, or a switch of conversation.",
  }),
};
