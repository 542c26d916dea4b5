import type { SymbolId } from "./symbols.ts";

export const StepKind = {
  Conversation: 0,
  Turn: 1,
  Message: 2,
  Thinking: 3,
  Tool: 4,
  Approval: 5,
  Clarification: 6,
  Subagent: 7,
  Request: 8,
  Phase: 9,
  Span: 10,
} as const;
export type StepKind = (typeof StepKind)[keyof typeof StepKind];
export type StepKindName = Lowercase<keyof typeof StepKind>;
export const STEP_KIND_NAMES = Object.keys(StepKind).map((name) => name.toLowerCase() as StepKindName);

export const Status = { Unknown: 0, Ok: 1, Failed: 2, Refused: 3, Unfinished: 4 } as const;
export type Status = (typeof Status)[keyof typeof Status];
export type StatusName = Lowercase<keyof typeof Status>;
export const STATUS_NAMES = Object.keys(Status).map((name) => name.toLowerCase() as StatusName);

export function statusNamed(name: string): Status | undefined {
  const status = STATUS_NAMES.indexOf(name as StatusName);
  return status < 0 ? undefined : (status as Status);
}

export const StepFlag = {
  /** Counts as a user turn. Which kind of step does so differs by format. */
  UserTurn: 1,
  /** Counts as a tool call. A sub-agent does only where it has no tool call of its own. */
  ToolCall: 2,
  /** Its parent or owner is a guess. */
  Inferred: 4,
  /** Nothing has ended it yet, so it may still be running. */
  Open: 8,
  /** Stands in the transcript, in this role. A step may stand for a prompt and its answer at once. */
  User: 16,
  Assistant: 32,
  System: 64,
  /** A turn that the user went back from. It was paid for all the same. */
  Abandoned: 128,
  /** It names a parent that is not in the source, or that leads back to itself. */
  Orphan: 256,
  Circular: 512,
  /** It seems to be a copy from the conversation that this one was forked from. */
  Inherited: 1024,
} as const;

/** The ending of a step that was cut off by a line whose owner is a guess. */
export const SEEMS_UNFINISHED = "seems unfinished";

/** The ending of a call in a response that was aborted before its calls could start. */
export const NEVER_RAN = "never ran";

export type Role = "user" | "assistant" | "system";

export function isFailure(status: number): boolean {
  return status === Status.Failed || status === Status.Refused;
}

/** Four disjoint counts: `input` is the uncached share. */
export interface Tokens {
  input: number | null;
  cacheRead: number | null;
  cacheWrite: number | null;
  output: number | null;
}

/** What one model request used. */
export interface Usage extends Tokens {
  costUsd: number | null;
}

/** The same as a fold reports it. With a model and no cost, the cost is estimated. */
export interface ReportedUsage extends Usage {
  model?: SymbolId;
  hourWrite?: number;
}

export function promptSize({ input, cacheRead, cacheWrite }: Tokens): number {
  return (input ?? 0) + (cacheRead ?? 0) + (cacheWrite ?? 0);
}

/** The share of the prompt that came from the cache, in whole percent. */
export function cacheHitRate(tokens: Tokens): number | null {
  const prompt = promptSize(tokens);
  return tokens.cacheRead === null || prompt === 0 ? null : Math.round((tokens.cacheRead / prompt) * 100);
}

/** Columns hold an unknown number as NaN; everything outside the index holds it as null. */
export function known(value: number): number | null {
  return Number.isNaN(value) ? null : value;
}
