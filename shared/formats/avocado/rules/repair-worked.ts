import { Status } from "../../../model/step.ts";
import { rowsOfKind } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { promptName } from "./requests.ts";

export const repairWorked: Rule = {
  id: "repair_worked",
  title: "Plan repaired",
  severity: "notice",
  find: ({ index }) =>
    rowsOfKind(index, "repair generated")
      .map((row) => ({ row, step: index.steps.parent[index.events.step[row]] }))
      .filter(({ step }) => index.steps.status[step] === Status.Ok),
  describe: ({ step }) => ({
    message: `${promptName(step)} needed a second plan, because its first broke the schema.`,
    next: "Each repair costs another model call. Read the reason on the failed apply just before it.",
  }),
};
