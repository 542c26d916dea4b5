import { Status, StepKind } from "../../../model/step.ts";
import { startOf, stepsWithStatus } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { quote } from "../../../rules/wording.ts";

export const approvalLeftPending: Rule = {
  id: "approval_left_pending",
  title: "Approval never answered",
  severity: "warn",
  find: ({ index }) =>
    stepsWithStatus(index, Status.Unfinished)
      .filter((step) => index.steps.kind[step] === StepKind.Approval && !index.isOpen(step))
      .map((step) => startOf(index, step)),
  describe: ({ source, step }) => ({
    message: `The approval for ${quote(source.format.conversations?.label(step).words?.[0]?.text.replace(/ · pending$/, ""))} was still open when its turn ended.`,
    next: "Check that the prompt was on screen. If it was, the user pressed Stop instead of answering.",
  }),
};
