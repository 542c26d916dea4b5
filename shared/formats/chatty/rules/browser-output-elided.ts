import { asList, asNumber } from "../../../model/json.ts";
import { plural } from "../../../model/units.ts";
import { cluesFor, nameOf } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { itemOf } from "../database/labels.ts";
import type { TraceItem } from "../database/trace-items.ts";
import { browserOutput } from "../database/trace-items.ts";

/** How many problems a browser tool counted, and how many of them it passed on. */
export function browserProblems(item: TraceItem): { counted: number; listed: number } {
  const { errors, failures, problems } = browserOutput(item.body.tool_name, item);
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
