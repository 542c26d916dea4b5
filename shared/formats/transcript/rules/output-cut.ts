import { endOf, stepsEndingIn } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";

/** The ending of a response that ran out of output tokens. */
export const CUT_OFF = "cut off";

export const outputCut: Rule = {
  id: "output_cut",
  title: "Response cut off",
  severity: "warn",
  find: ({ index }) => stepsEndingIn(index, CUT_OFF).map((step) => endOf(index, step)),
  describe: ({ step }) => ({
    message: `A response${step.name && ` of ${step.name}`} stopped at its limit of output tokens.`,
    next: "Raise the limit or ask for less at once. A tool call at its end may have lost part of its arguments.",
  }),
};
