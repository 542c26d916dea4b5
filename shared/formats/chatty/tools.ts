import { StepKind } from "../../model/step.ts";

/** Chatty runs a sub-agent as a tool call, with no trace of its own. */
export function stepKindOfTool(name: string): StepKind {
  return name === "invoke_agent" || name === "sub_agent" ? StepKind.Subagent : StepKind.Tool;
}
