import { asText } from "../../../model/json.ts";
import type { Rule } from "../../../rules/rule.ts";
import { segmentFaults } from "./segment-faults.ts";

export const overlap: Rule = {
  id: "overlap",
  title: "Text drawn twice",
  severity: "error",
  find: ({ index }) => segmentFaults(index, overlap.id),
  describe: ({ fields, occurrences: [{ detail: furthest }] }) => ({
    message: `Bytes ${asText(fields.last_text_end)}–${furthest} of message ${asText(fields.msg_index)} are drawn twice: the cursor went back before ${asText(fields.tool_name) || "the remaining text"}.`,
    next: "The cursor, last_text_end, must only move forward within a pass. Messages › On screen draws the segments.",
  }),
};
