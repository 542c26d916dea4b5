import { asFields, asNumber } from "../../../model/json.ts";
import { plural } from "../../../model/units.ts";
import { cluesFor } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";

export const uncountedCall: Rule = {
  id: "uncounted_call",
  title: "Call not logged",
  severity: "notice",
  find: ({ index }) => cluesFor(index, uncountedCall.id),
  describe: ({ fields, occurrences: [{ detail: logged = 0 }] }) => ({
    message: `A turn ended with ${plural(asNumber(asFields(fields.data).toolResultCount) ?? 0, "tool result")}, but ${plural(logged, "call")} logged.`,
    next: "The model asked for an unknown tool or gave invalid arguments, or a call was blocked before it was logged.",
  }),
};
