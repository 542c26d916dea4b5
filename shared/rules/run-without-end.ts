import { Status, StepFlag } from "../model/step.ts";
import { isProvenUnfinished, startOf, stepsEndingIn } from "./lookup.ts";
import type { Rule } from "./rule.ts";
import { quote } from "./wording.ts";

export const runWithoutEnd: Rule = {
  id: "run_without_end",
  title: "Run with no end",
  severity: "warn",
  find: ({ index }) =>
    stepsEndingIn(index, "no end logged")
      .filter((step) => index.steps.flags[step] & StepFlag.UserTurn && index.steps.status[step] === Status.Unfinished)
      .filter((step) => isProvenUnfinished(index, step))
      .map((step) => startOf(index, step)),
  describe: ({ source, step }) => ({
    message: `The run for ${quote(source.format.conversations?.message(step, "user").text)} never ended, though its session went on.`,
    next: "Read the run's last line. The process may have been killed there, or its logging switched off.",
  }),
};
