import type { Fields } from "../../../model/json.ts";
import { asFields, asList, asNumber, asText, tryParseJson } from "../../../model/json.ts";
import { plural } from "../../../model/units.ts";
import { cluesFor, nameOf } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { itemOf } from "../database/labels.ts";
import type { TraceItem } from "../database/trace-items.ts";

/** How many problems a browser tool counted, and how many of them it passed on. */
export function browserProblems({ body }: TraceItem): { counted: number; listed: number } {
  const isBrowser = body.tool_name === "browser_console" || body.tool_name === "browser_network";
  const { errors, failures, problems }: Fields = isBrowser ? asFields(tryParseJson(asText(body.output))) : {};
  return { counted: asNumber(errors ?? failures) ?? 0, listed: asList(problems).length };
}

export const browserOutputElided: Rule = {
  id: "browser_dump",
  title: "Browser output elided",
  severity: "notice",
  find: ({ index }) =>
    cluesFor(index, browserOutputElided.id).map((clue) => ({ ...clue, key: nameOf(index, clue.step ?? 0) })),
  describe({ step }) {
    const { counted, listed } = browserProblems(itemOf(step));
    return {
      message: `${step.name} found ${plural(counted, "problem")}, and showed the model only the first ${listed}.`,
      next: "Select the call in the trace and open its dump, which has the rest.",
    };
  },
};
