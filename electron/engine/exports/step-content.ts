import type { Format } from "../../../shared/formats/format.ts";
import type { Json } from "../../../shared/model/json.ts";
import { dotted, phraseText } from "../../../shared/model/phrase.ts";
import { isFailure, promptSize, type Role, StepFlag, StepKind, type Tokens } from "../../../shared/model/step.ts";
import type { StepView } from "../../../shared/model/step-view.ts";
import type { UsageTotals } from "../../../shared/model/totals.ts";
import type { Reader } from "../pages/reader.ts";

// What the writers of other tools' formats take from a step.

export function lacksConversations({ conversations }: Format): string | undefined {
  return conversations?.nouns.turn ? undefined : "has no conversations";
}

/** One answer of a model, as against a turn that holds a prompt and all that followed. */
export function isResponse(step: StepView): boolean {
  return !step.has(StepFlag.UserTurn) && (step.kind === StepKind.Request || step.has(StepFlag.Assistant));
}

/** Both formats count the cache within the prompt. */
export function wholePrompt(tokens: Tokens): number | null {
  return tokens.input === null ? null : promptSize(tokens);
}

/** Readers take a cache count that is left out for 0, unless they are told otherwise. */
export function lacksCacheCount({ input, cacheRead, cacheWrite, output }: Tokens): boolean {
  return (input ?? output) !== null && (cacheRead === null || cacheWrite === null);
}

/** An estimate would pass for a record in another tool. */
export function recordedCost({ costUsd, costBasis }: UsageTotals): number | null {
  return costBasis === "recorded" ? costUsd : null;
}

export function textOf({ conversations }: Reader, step: StepView, role: Role): string | undefined {
  const flag = { user: StepFlag.User, assistant: StepFlag.Assistant, system: StepFlag.System }[role];
  return step.has(flag) ? conversations.message(step, role).text : undefined;
}

export function describeStep({ conversations }: Reader, step: StepView): string {
  const { name, words = [] } = conversations.label(step);
  return dotted(name, phraseText(words));
}

/** A label cuts it short, and the inspector has it whole. */
export function thinkingOf(reader: Reader, step: StepView): string {
  return reader.conversations
    .explain(step)
    .flatMap((section) => (section.type === "text" ? [section.text] : []))
    .join("\n\n");
}

export function errorOf({ conversations }: Reader, step: StepView): string {
  return (isFailure(step.status) && conversations.errorOf?.(step)) || "";
}

interface CallContent {
  /** Ours, and unique within the conversation. */
  id: string;
  name: string;
  args: Json | undefined;
  /** The producer redacted or cut the arguments. */
  isAltered: boolean;
  output: string;
  error: string;
}

export function callOf(reader: Reader, step: StepView): CallContent {
  const { conversations } = reader;
  const { args, isAltered = false } = conversations.call?.(step) ?? {};
  return {
    id: `call_${step.step - step.conversation.step}`,
    name: step.name || "unknown",
    args,
    isAltered,
    output: conversations.output?.(step) ?? "",
    error: errorOf(reader, step),
  };
}
