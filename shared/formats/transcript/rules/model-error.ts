import { messagePattern } from "../../../insights/message-pattern.ts";
import { Status, StepKind } from "../../../model/step.ts";
import { StepView } from "../../../model/step-view.ts";
import { endOf, stepsWithStatus } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { quote } from "../../../rules/wording.ts";

export const modelError: Rule = {
  id: "model_error",
  title: "Model request failed",
  severity: "error",
  *find(source) {
    const { index, format } = source;
    for (const step of stepsWithStatus(index, Status.Failed)) {
      if (index.steps.kind[step] !== StepKind.Request) continue;
      yield {
        ...endOf(index, step),
        key: messagePattern(format.conversations?.errorOf?.(new StepView(source, step)) ?? ""),
      };
    }
  },
  describe({ source, step }) {
    const error = source.format.conversations?.errorOf?.(step);
    return {
      message: error
        ? `A request to the model failed: ${quote(error)}`
        : "A request to the model failed. The log does not say why.",
      next: "Check the provider's status, the key and its limits, and any gateway between. A prompt that is too long fails on every try.",
    };
  },
};
