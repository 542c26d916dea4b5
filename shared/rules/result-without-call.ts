import { isCall } from "../model/totals.ts";
import { endOf, stepsEndingIn } from "./lookup.ts";
import type { Rule } from "./rule.ts";

export const resultWithoutCall: Rule = {
  id: "result_without_call",
  title: "Result with no call",
  severity: "notice",
  find: ({ index }) =>
    stepsEndingIn(index, "call not logged", "start not logged")
      .filter((step) => isCall(index.steps, step))
      .map((step) => endOf(index, step)),
  describe: ({ step }) => ({
    message: `${step.name || "A tool"} returned a result, but its call is not in the log.`,
    next: "Logging probably began, or the log was cleared, while the tool ran. Its duration is unknown.",
  }),
};
