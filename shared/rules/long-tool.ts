import type { Rule } from "./rule.ts";
import { slowTool } from "./slow-tool.ts";

/** For apps whose tools may run for minutes: with no other calls to compare it with, a long one is no alarm. */
export const longTool: Rule = {
  ...slowTool,
  id: "long_tool",
  title: "Long call",
  severity: "notice",
  replaces: [slowTool.id],
  find: (source) => [...slowTool.find(source, [])].filter((call) => call?.detail === undefined),
};
