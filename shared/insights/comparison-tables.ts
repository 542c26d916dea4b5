import type { Comparison, FindingChange, SideFigures, ToolFigures } from "../findings.ts";
import { dotted } from "../model/phrase.ts";
import { formatCount, formatDuration, plural } from "../model/units.ts";
import { describePrompt, formatRate } from "./review.ts";

// A comparison in words, for the window and the terminal alike.

export type ComparedRow = [label: string, before: string, after: string];

const UNKNOWN = "unknown";

function shown(value: number | null, format: (amount: number) => string): string {
  return value === null ? UNKNOWN : format(value);
}

const FIGURES: [string, (side: SideFigures) => string][] = [
  ["User turns", ({ userTurns }) => formatCount(userTurns)],
  [
    "Failure rate",
    ({ failureRate, failedTurns }) => shown(failureRate, (rate) => `${formatRate(rate)} (${formatCount(failedTurns)})`),
  ],
  [
    "Tool calls",
    ({ toolCalls, failedToolCalls }) => `${formatCount(toolCalls)}, ${formatCount(failedToolCalls)} failed`,
  ],
  ["Turn p50", ({ turnP50Ms }) => shown(turnP50Ms, formatDuration)],
  ["Turn p95", ({ turnP95Ms }) => shown(turnP95Ms, formatDuration)],
  ["Cache hit, median", ({ cacheHitRate }) => shown(cacheHitRate, (rate) => `${rate}%`)],
];

export function figureRows({ before, after }: Comparison): ComparedRow[] {
  return FIGURES.map(([label, describe]) => [label, describe(before), describe(after)]);
}

function describeTool(tool: ToolFigures | null): string {
  if (!tool) return "not called";
  return dotted(
    plural(tool.calls, "call"),
    tool.failed > 0 && `${formatCount(tool.failed)} failed`,
    tool.p50Ms !== null && `p50 ${formatDuration(tool.p50Ms)}`,
    tool.p95Ms !== null && `p95 ${formatDuration(tool.p95Ms)}`,
  );
}

export function toolRows({ tools }: Comparison): ComparedRow[] {
  return tools.map(({ name, before, after }) => [name, describeTool(before), describeTool(after)]);
}

export function findingGroups({ findings }: Comparison): [heading: string, changes: FindingChange[]][] {
  return [
    ["New findings", findings.new],
    ["Findings gone", findings.gone],
    ["Findings on both sides", findings.unchanged],
  ];
}

export function promptGroups({ prompts }: Comparison): [heading: string, prompts: string[]][] {
  const named = (kind: keyof typeof prompts): string[] =>
    prompts[kind].map((prompt) => dotted(prompt.promptHash, describePrompt(prompt)));
  const groups: [string, string[]][] = [
    ["Prompts fixed", named("fixed")],
    ["Prompts regressed", named("regressed")],
  ];
  return groups.filter(([, { length }]) => length > 0);
}

export const NO_ORDER = "The two sides are too long or too unlike to align. Compare one conversation of each.";
