import type { Rule } from "../../../rules/rule.ts";
import { slowTool } from "../../../rules/slow-tool.ts";

/** Chatty expects tools to run for minutes, so with no other calls to compare it with, a long one is no alarm. */
export const longTool: Rule = {
  ...slowTool,
  id: "long_tool",
  title: "Long call",
  severity: "notice",
  replaces: [slowTool.id],
  find: (source) => [...slowTool.find(source, [])].filter((call) => call?.detail === undefined),
};
