import { asFields, asText } from "../../../model/json.ts";
import { Status, StepKind } from "../../../model/step.ts";
import { endOf, nameOf, stepsWithStatus } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { quote } from "../../../rules/wording.ts";

export const subagentExit: Rule = {
  id: "subagent_exit",
  title: "Sub-agent failed",
  severity: "error",
  find: ({ index }) =>
    stepsWithStatus(index, Status.Failed)
      .filter((step) => index.steps.kind[step] === StepKind.Subagent)
      .map((step) => ({ ...endOf(index, step), key: nameOf(index, step) })),
  describe({ step, fields }) {
    const { exitCode, result } = asFields(fields.data);
    return {
      message: `The sub-agent ${step.name} exited with code ${asText(exitCode)}${result ? `: ${quote(result)}` : "."}`,
      next: "Read the sub-agent's own session in the trace. The subagent tool may report success all the same.",
    };
  },
};
