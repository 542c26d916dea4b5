import { Status, StepFlag } from "../model/step.ts";
import { isCall } from "../model/totals.ts";
import { isProvenUnfinished, nameOf, startOf, stepsWithStatus } from "./lookup.ts";
import type { Rule } from "./rule.ts";
import { callName } from "./wording.ts";

export const noResultYet: Rule = {
  id: "no_result_yet",
  title: "No result yet",
  severity: "notice",
  find: ({ index }) =>
    stepsWithStatus(index, Status.Unfinished)
      .filter((step) => isCall(index.steps, step) && !isProvenUnfinished(index, step))
      .map((step) => ({ ...startOf(index, step), key: nameOf(index, step) })),
  describe: ({ source, step }) => ({
    message: step.has(StepFlag.Open)
      ? `${callName(source, step)} has no result yet.`
      : `${callName(source, step)} has no result. Its turn seems to have ended, but that is inferred.`,
    next: "If the app is still running, wait or answer its prompt. If not, it was killed during this call.",
  }),
};
