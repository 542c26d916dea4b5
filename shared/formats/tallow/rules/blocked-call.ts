import { nameOf, startOf, stepsEndingIn } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { callName } from "../../../rules/wording.ts";

export const blockedCall: Rule = {
  id: "blocked_call",
  title: "Call blocked",
  severity: "notice",
  replaces: ["tool_left_running", "no_result_yet"],
  find: ({ index }) =>
    stepsEndingIn(index, "blocked").map((step) => ({ ...startOf(index, step), key: nameOf(index, step) })),
  describe: ({ source, step }) => ({
    message: `${callName(source, step)} was stopped by a hook or policy: its turn counted a result that was never logged.`,
    next: "If it should have run, check the hooks and permission rules that match this tool.",
  }),
};
