import { describeArguments } from "../formats/tool-call.ts";
import { asText, type Json } from "../model/json.ts";
import type { StepView } from "../model/step-view.ts";
import type { RuleSource } from "./rule.ts";

const MAX_QUOTE_LENGTH = 200;

/** Text from a log, on one line and of bounded length. */
export function quote(value: Json | undefined): string {
  const text = asText(value);
  const start = text.slice(0, MAX_QUOTE_LENGTH).replace(/\s+/g, " ").trim().toWellFormed();
  return `“${start}${text.length > MAX_QUOTE_LENGTH ? "…" : ""}”`;
}

/** Empty where they are not logged. */
export function argumentsInBrief({ format }: RuleSource, call: StepView): string {
  const subject = describeArguments(format.conversations?.call?.(call).args);
  return subject && quote(subject);
}

export function callName(source: RuleSource, call: StepView): string {
  return `${call.name || "A tool"} ${argumentsInBrief(source, call)}`.trimEnd();
}
