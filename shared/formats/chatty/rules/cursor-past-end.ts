import { asText } from "../../../model/json.ts";
import type { Rule } from "../../../rules/rule.ts";
import { segmentFaults } from "./segment-faults.ts";

export const cursorPastEnd: Rule = {
  id: "cursor_past_end",
  title: "Cursor past the end",
  severity: "warn",
  find: ({ index }) => segmentFaults(index, cursorPastEnd.id),
  describe: ({ fields }) => ({
    message: `A snapshot of message ${asText(fields.msg_index)} is ${asText(fields.last_text_end)} bytes long, but the message has only ${asText(fields.full_content_len)}.`,
    next: "Check whether the message was cleared or replaced after the call began. A cursor inside a character panics.",
  }),
};
