import { endOf, stepsEndingIn } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { promptName } from "./requests.ts";

export const noEffectiveChange: Rule = {
  id: "no_effective_change",
  title: "Edit changed nothing",
  severity: "notice",
  find: ({ index }) => stepsEndingIn(index, "no_effective_change").map((request) => endOf(index, request)),
  describe: ({ step }) => ({
    message: `${promptName(step)} was planned and applied, but left the page as it was.`,
    next: "The values were already set, or every prop was stripped. Only the server log shows stripped props.",
  }),
};
