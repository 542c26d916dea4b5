import { messagePattern } from "../../../insights/message-pattern.ts";
import { Status, StepKind } from "../../../model/step.ts";
import { StepView } from "../../../model/step-view.ts";
import { endOf, nameOf, stepsWithStatus } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { quote } from "../../../rules/wording.ts";

export const stepFailed: Rule = {
  id: "step_failed",
  title: "Step failed",
  severity: "warn",
  *find(source) {
    const { index, format } = source;
    const failed = stepsWithStatus(index, Status.Failed);
    // An error is reported again by every step that it passes through, and the innermost is its cause.
    const passedOn = new Set(failed.map((step) => index.steps.parent[step]));
    for (const step of failed) {
      const kind = index.steps.kind[step];
      if ((kind !== StepKind.Span && kind !== StepKind.Subagent) || passedOn.has(step)) continue;
      const error = format.conversations?.errorOf?.(new StepView(source, step)) ?? "";
      yield { ...endOf(index, step), key: `${nameOf(index, step)} ${messagePattern(error)}` };
    }
  },
  describe({ source, step }) {
    const error = source.format.conversations?.errorOf?.(step);
    return {
      message: `${step.name || "A step"} failed${error ? `: ${quote(error)}` : ". The log does not say why."}`,
      next: "Open it in the trace to see what it was part of, and whether a later try worked.",
    };
  },
};
