import type { EventIndex } from "./event-index.ts";
import { LEVEL_NAMES, type LevelName } from "./level.ts";
import { cacheHitRate, isFailure, known, StepFlag, StepKind, type Tokens, type Usage } from "./step.ts";
import { NO_STEP, Pricing, type StepIndex, type StepTable, type UsageTable } from "./tables.ts";

export interface StepCounts {
  userTurns: number;
  toolCalls: number;
  failedToolCalls: number;
}

export interface ConversationCounts extends StepCounts {
  steps: number;
  /** Failed tool calls, and anything else that ended in failure. */
  failures: number;
  firstPrompt: StepIndex;
}

export interface SourceTotals extends StepCounts {
  records: number;
  unparsed: number;
  levels: Record<LevelName, number>;
  conversations: number;
  tokens: Tokens;
}

export interface UsageTotals extends Usage {
  /** The median over requests. Pooling them would let one large request hide the others. */
  cacheHitRate: number | null;
  /** `estimated` where any of the cost comes from list prices, and `partial` where some of it is unknown too. */
  costBasis: "recorded" | "estimated" | "partial";
}

/** A tool call, or the result of one that was not logged. */
export function isCall({ kind, flags }: StepTable, step: StepIndex): boolean {
  return isCallOf(kind[step], flags[step]);
}

export function isCallOf(kind: number, flags: number): boolean {
  return kind === StepKind.Tool || (flags & StepFlag.ToolCall) !== 0;
}

export function noCounts(): ConversationCounts {
  return { userTurns: 0, toolCalls: 0, failedToolCalls: 0, steps: 0, failures: 0, firstPrompt: NO_STEP };
}

/** Adds the steps from `from` up to `to`. Only the few that failed need a closer look. */
function countSteps(counts: ConversationCounts, steps: StepTable, from: StepIndex, to: StepIndex): void {
  const { flags, kind, status } = steps;
  const { UserTurn, ToolCall, User } = StepFlag;
  let { steps: all, userTurns, toolCalls, firstPrompt } = counts;
  for (let step = from; step < to; step++) {
    if (kind[step] === StepKind.Conversation) continue;
    all++;
    if (flags[step] & UserTurn) userTurns++;
    if (flags[step] & ToolCall) toolCalls++;
    if (firstPrompt === NO_STEP && flags[step] & User) firstPrompt = step;
    if (isFailure(status[step])) countFailure(counts, steps, step);
  }
  counts.steps = all;
  counts.userTurns = userTurns;
  counts.toolCalls = toolCalls;
  counts.firstPrompt = firstPrompt;
}

function countFailure(counts: ConversationCounts, steps: StepTable, step: StepIndex): void {
  const kind = steps.kind[step];
  if (isCall(steps, step)) counts.failedToolCalls++;
  const isCrash = kind === StepKind.Span && steps.parent[step] === steps.conversation[step];
  if (isCall(steps, step) || isCrash || kind === StepKind.Subagent || steps.flags[step] & StepFlag.UserTurn)
    counts.failures++;
}

function endOfRun(column: Uint32Array, from: number, length: number): number {
  let end = from + 1;
  while (end < length && column[end] === column[from]) end++;
  return end;
}

export function countByConversation({ steps }: EventIndex): Map<StepIndex, ConversationCounts> {
  const byConversation = new Map<StepIndex, ConversationCounts>();
  const { conversation, length } = steps;
  for (let from = 1, to = 1; from < length; from = to) {
    const root = conversation[from];
    to = endOfRun(conversation, from, length);
    const counts = byConversation.get(root) ?? noCounts();
    byConversation.set(root, counts);
    countSteps(counts, steps, from, to);
  }
  return byConversation;
}

/** Of the given entries, or of all. Unknown if none has the figure. */
function sum(column: Float64Array, entries: readonly number[] | number): number | null {
  const count = typeof entries === "number" ? entries : entries.length;
  let total = 0;
  let isKnown = false;
  for (let at = 0; at < count; at++) {
    const value = column[typeof entries === "number" ? at : entries[at]];
    if (Number.isNaN(value)) continue;
    total += value;
    isKnown = true;
  }
  return isKnown ? total : null;
}

export function sumTokens(usage: UsageTable, entries: readonly number[] | number): Tokens {
  return {
    input: sum(usage.input, entries),
    cacheRead: sum(usage.cacheRead, entries),
    cacheWrite: sum(usage.cacheWrite, entries),
    output: sum(usage.output, entries),
  };
}

export function sumUsage(usage: UsageTable, entries: readonly number[]): UsageTotals {
  const rates: number[] = [];
  for (const entry of entries) {
    const rate = cacheHitRate({
      input: known(usage.input[entry]),
      cacheRead: known(usage.cacheRead[entry]),
      cacheWrite: known(usage.cacheWrite[entry]),
      output: null,
    });
    if (rate !== null) rates.push(rate);
  }
  const median = new Float64Array(rates).sort()[Math.ceil(rates.length / 2) - 1] ?? null;
  const isEstimated = entries.some((entry) => usage.pricing[entry] === Pricing.Estimated);
  const isPartial = isEstimated && entries.some((entry) => Number.isNaN(usage.costUsd[entry]));
  return {
    ...sumTokens(usage, entries),
    costUsd: sum(usage.costUsd, entries),
    costBasis: isPartial ? "partial" : isEstimated ? "estimated" : "recorded",
    cacheHitRate: median,
  };
}

export function conversationCount({ conversations }: EventIndex): number {
  return conversations.size - Number(conversations.has(0));
}

export function sourceTotals(index: EventIndex): SourceTotals {
  const { events, steps, usage, unparsed, asides } = index;
  const byLevel = new Uint32Array(LEVEL_NAMES.length + 1);
  for (let row = 0; row < events.length; row++) byLevel[events.level[row]]++;
  const counts = noCounts();
  countSteps(counts, steps, 1, steps.length);
  return {
    records: events.length - unparsed - asides,
    unparsed,
    levels: Object.fromEntries(LEVEL_NAMES.map((name, at) => [name, byLevel[at + 1]])) as SourceTotals["levels"],
    conversations: conversationCount(index),
    userTurns: counts.userTurns,
    toolCalls: counts.toolCalls,
    failedToolCalls: counts.failedToolCalls,
    tokens: sumTokens(usage, usage.length),
  };
}
