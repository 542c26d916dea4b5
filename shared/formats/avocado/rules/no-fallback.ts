import { endOf, rowsOfKind, stepsEndingIn } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { promptName } from "./requests.ts";

export const noFallback: Rule = {
  id: "no_fallback",
  title: "No fallback plan",
  severity: "notice",
  find({ index }) {
    const exhausted = stepsEndingIn(index, "planning_exhausted");
    const rulePlans = exhausted.length > 0 ? rowsOfKind(index, "rule-based plan") : [];
    const planned = new Set(rulePlans.map((row) => index.steps.parent[index.events.step[row]]));
    return exhausted.filter((request) => !planned.has(request)).map((request) => endOf(index, request));
  },
  describe: ({ step }) => ({
    message: `${promptName(step)} ran out of planning attempts, and no deterministic plan was there to fall back on.`,
    next: "If prompts of this kind are common, give them a deterministic plan.",
  }),
};
