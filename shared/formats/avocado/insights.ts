import type { FormatInsights } from "../../insights/format-insights.ts";
import { asText } from "../../model/json.ts";
import { sentence } from "../../model/phrase.ts";
import { rowsOfKind } from "../../rules/lookup.ts";
import { everyPrompt, regressionCases, review } from "./review.ts";
import { spaced } from "./summaries.ts";

export const insights: FormatInsights = {
  causeIn({ phase, outcome, reason, reasonCategory }) {
    if (phase === undefined || phase === "tool_call") return undefined;
    return [sentence(spaced(outcome)), asText(reason) || spaced(reasonCategory)].filter(Boolean).join(": ");
  },
  models: {
    rows: (index) => rowsOfKind(index, "received"),
    namesAt: (source, row) => [asText(source.fields(row).modelUsed)],
  },
  modelPhases: ["deterministic_plan_generated", "plan_attempt_failed", "plan_generated", "repair_generated"],
  review,
  everyPrompt,
  regressionCases,
};
