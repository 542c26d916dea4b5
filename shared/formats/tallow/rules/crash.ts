import { messagePattern } from "../../../insights/message-pattern.ts";
import { asFields, asText } from "../../../model/json.ts";
import { rowsOfKind } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { quote } from "../../../rules/wording.ts";

export const crash: Rule = {
  id: "crash",
  title: "Crash",
  severity: "error",
  *find(source) {
    for (const row of rowsOfKind(source.index, "exception", "rejection", "crash")) {
      const fields = source.fields(row);
      const { message } = asFields(fields.data ?? fields);
      yield { row, key: `${asText(fields.evt ?? fields.type)} ${messagePattern(asText(message))}` };
    }
  },
  // The debug log wraps in `data` what the crash log has at its top.
  describe({ fields }) {
    const { message, stack } = asFields(fields.data ?? fields);
    const frame = /^[ \t]+at (.+)/m.exec(asText(stack))?.[1];
    const isRejection = /rejection/i.test(asText(fields.evt ?? fields.type));
    return {
      message: `tallow crashed on an ${isRejection ? "unhandled rejection" : "uncaught exception"}: ${quote(message)}`,
      next: `${frame ? `Start at the top of its stack, ${quote(frame)}.` : "It left no stack."} The whole stack is in crash.log, in tallow's home.`,
    };
  },
};
