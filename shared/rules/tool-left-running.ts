import { NEVER_RAN, Status } from "../model/step.ts";
import { isCall } from "../model/totals.ts";
import { endingOf, isProvenUnfinished, nameOf, startOf, stepsWithStatus } from "./lookup.ts";
import type { Rule } from "./rule.ts";
import { callName } from "./wording.ts";

export const toolLeftRunning: Rule = {
  id: "tool_left_running",
  title: "Call never finished",
  severity: "warn",
  find: ({ index }) =>
    stepsWithStatus(index, Status.Unfinished)
      .filter(
        (step) => isCall(index.steps, step) && isProvenUnfinished(index, step) && endingOf(index, step) !== NEVER_RAN,
      )
      .map((step) => ({ ...startOf(index, step), key: nameOf(index, step) })),
  describe: ({ source, step }) => ({
    message: `${callName(source, step)} had no result when its turn ended.`,
    next: "See what ended the turn: Stop, a crash or a timeout. If the tool started a process, check that it is gone.",
  }),
};
