import { asFields, asList, asText, type Fields, isFields, type Json, tryParseJson } from "../../../model/json.ts";
import { Status, StepKind } from "../../../model/step.ts";
import { stepKindOfTool } from "../tools.ts";

/** An entry of a message's `system_trace`: an object whose one key names its variant. */
export interface TraceItem {
  variant: string;
  body: Fields;
  /** The state's name, and the text that `Error` carries. */
  state: string;
  error: string;
}

export function storedItems(message: Fields): Json[] {
  return asList(asFields(message.trace).items);
}

export function variantOf(value: Json | undefined): [name: string, content: Json | undefined] {
  return isFields(value) ? (Object.entries(value)[0] ?? ["", undefined]) : [asText(value), undefined];
}

export function readItem(stored: Json | undefined): TraceItem {
  const [variant, content] = variantOf(stored);
  const body = isFields(content) ? content : { value: content };
  const [state, error] = variantOf(body.state);
  return { variant, body, state, error: asText(error) };
}

export function kindOf({ variant, body }: TraceItem): StepKind {
  if (variant === "ToolCall") return stepKindOfTool(asText(body.tool_name));
  if (variant === "Thinking") return StepKind.Thinking;
  if (variant === "ApprovalPrompt") return StepKind.Approval;
  return variant === "ClarificationPrompt" ? StepKind.Clarification : StepKind.Span;
}

export const DENIAL = /denied by user|execution denied/i;

/** A stored item that is still running or pending was interrupted: Stop saves the trace as it stands. */
export function statusOf({ state, error }: TraceItem): Status {
  if (["Success", "Completed", "Approved", "Answered"].includes(state)) return Status.Ok;
  if (["Running", "Processing", "Pending"].includes(state)) return Status.Unfinished;
  if (state === "Denied" || state === "Cancelled") return Status.Refused;
  if (state !== "Error") return Status.Unknown;
  return DENIAL.test(error) ? Status.Refused : Status.Failed;
}

export function outputOf({ body }: TraceItem): string {
  return asText(body.output ?? body.output_preview);
}

/** What the console and network tools report. Empty for any other call. */
export function browserOutput(tool: Json | undefined, { body }: TraceItem): Fields {
  return tool === "browser_console" || tool === "browser_network" ? asFields(tryParseJson(asText(body.output))) : {};
}
