import { StepView } from "../../../model/step-view.ts";
import { endOf, failedCalls, nameOf } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { callName } from "../../../rules/wording.ts";

export const toolFailedNoMessage: Rule = {
  id: "tool_failed_no_message",
  title: "Tool failed, cause lost",
  severity: "error",
  replaces: ["tool_error"],
  *find(source) {
    const { index, format } = source;
    for (const step of failedCalls(index)) {
      const error = format.conversations?.errorOf?.(new StepView(source, step));
      const isLost = error?.trim().toLowerCase() === "the tool failed";
      yield isLost ? { ...endOf(index, step), key: nameOf(index, step) } : undefined;
    }
  },
  describe: ({ source, step }) => ({
    message: `${callName(source, step)} reported only “the tool failed”. Neither you nor the model was told why.`,
    next: "The cause is dropped where the tool's error is turned into its result. Make the tool return it as text.",
  }),
};
