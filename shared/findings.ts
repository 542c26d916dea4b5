import { formatCount } from "./model/units.ts";
import type { ConversationRef, EventRef, Page, SourceId, StepRef } from "./refs.ts";
import type { Severity, Verdict } from "./rules/rule.ts";

// Findings and comparisons, as they cross between the engine and its callers.

export interface FindingMark {
  title: string;
  severity: Severity;
}

/** A line of a log, or a message of a database by its stored indexes. `item` is within the message's trace. */
export type EvidencePlace =
  { line: number; file: string | null } | { line?: never; conversation: string; message: number; item: number | null };

export type EvidenceRow = EvidencePlace & { ref: EventRef; step: StepRef | null };

export interface FindingRow<Evidence = EvidenceRow> extends FindingMark, Verdict {
  rule: string;
  count: number;
  evidence: Evidence[];
}

export interface FindingsPage extends Page<FindingRow> {
  /** Of all findings, whichever were asked for. */
  counts: Record<Severity, number>;
  /** Whether the rules have been through the source yet. */
  isReady: boolean;
  error: string | null;
}

/** A whole source, or one conversation of it. */
export type Side = { source: SourceId } | ConversationRef;

export interface Change<Value> {
  before: Value;
  after: Value;
}

export interface FindingChange extends FindingMark, Change<number> {
  rule: string;
  message: string;
}

export interface SideFigures {
  userTurns: number;
  failedTurns: number;
  /** From 0 to 1. */
  failureRate: number | null;
  toolCalls: number;
  failedToolCalls: number;
  turnP50Ms: number | null;
  turnP95Ms: number | null;
  /** The median over requests, in percent. */
  cacheHitRate: number | null;
}

export interface ToolFigures {
  calls: number;
  failed: number;
  p50Ms: number | null;
  p95Ms: number | null;
}

export interface PromptChange {
  promptHash: string;
  promptExcerpt: string | null;
}

/** A stretch of the two event orders that is in both, or only in one. */
export interface OrderPart {
  side: "both" | "before" | "after";
  events: string[];
}

export interface Comparison extends Change<SideFigures> {
  findings: Record<"gone" | "new" | "unchanged", FindingChange[]>;
  tools: ({ name: string } & Change<ToolFigures | null>)[];
  /** Of prompts that both sides have. */
  prompts: Record<"fixed" | "regressed", PromptChange[]>;
  /** Null where the sides are too long, or too unlike, to be set side by side. */
  order: OrderPart[] | null;
}

export interface FindingsApi {
  /** Gravest first. It answers with what is known, and sets the rules to work if the source has changed. */
  findings(source: SourceId, severities: Severity[], count: number): FindingsPage;
  compare(before: Side, after: Side): Promise<Comparison | null>;
}

export function placeName(place: EvidencePlace): string {
  if (place.line !== undefined) return `Line ${formatCount(place.line)}${place.file ? ` of ${place.file}` : ""}`;
  return `${place.conversation.slice(0, 8)} · message ${place.message}${place.item === null ? "" : `, item ${place.item}`}`;
}
