import { messagePattern } from "../../../insights/message-pattern.ts";
import { asText } from "../../../model/json.ts";
import { rowsOfKind } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { quote } from "../../../rules/wording.ts";
import { STALL_ERROR } from "./stall.ts";

export const streamError: Rule = {
  id: "stream_error",
  title: "Stream failed",
  severity: "error",
  *find(source) {
    for (const row of rowsOfKind(source.index, source.format.hasTargets ? "stream error" : "error")) {
      const error = asText(source.fields(row).error);
      yield STALL_ERROR.test(error) ? undefined : { row, key: messagePattern(error) };
    }
  },
  describe: ({ fields }) => ({
    message: `The turn ended in an error: ${quote(fields.error)}`,
    next: "Check the provider's key, quota and status, and whether the prompt outgrew the model's context.",
  }),
};
