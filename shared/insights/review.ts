import type { Fields } from "../model/json.ts";
import type { Bar } from "./series.ts";

export type Counts = Record<string, number>;

export interface FailedPrompt {
  promptHash: string;
  /** Null where the source does not hold the prompt. */
  promptExcerpt: string | null;
  count: number;
  outcomes: Counts;
  reasonCategories: Counts;
  lastAt: string | null;
}

/** A failed prompt, with what it takes to send it again. */
export interface RegressionCase extends Omit<FailedPrompt, "promptExcerpt"> {
  /** Null where the source does not hold it. */
  prompt: string | null;
  /** The source has only its beginning, or has it without its line breaks. */
  isExcerpt: boolean;
  promptLength: number | null;
  /** What else the request said, in the producer's own terms. */
  request: Fields;
  /** Of the first failed results. */
  lines: number[];
}

export interface RequestCounts {
  requests: number;
  failures: number;
}

/** The requests with one prompt that have a result. */
export interface PromptTally extends RequestCounts {
  /** The same for that prompt in any source. */
  key: number;
  /** Reads a record, so it is for the prompts that are shown. */
  describe(): Pick<FailedPrompt, "promptHash" | "promptExcerpt">;
}

/** What scripts get. */
export interface ReviewSummary {
  requests: number;
  appliedCount: number;
  failedCount: number;
  /** Failed requests over all requests, to four decimals. */
  failureRate: number;
  failureByOutcome: Counts;
  failureByReasonCategory: Counts;
  topFailedPrompts: FailedPrompt[];
  recommendations: string[];
}

/** The same rows as the producer's own review counts them. */
export interface RowRate {
  rows: number;
  failedCount: number;
  failureRate: number;
  /** Why it differs from the rate by request. */
  explanation: string;
}

export interface Review extends ReviewSummary {
  server: RowRate;
  /** Most failures first. */
  sessions: (RequestCounts & { session: string })[];
  bars: Bar<RequestCounts>[];
}

export function formatRate(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

export function describePrompt({ promptExcerpt }: Pick<FailedPrompt, "promptExcerpt">): string {
  return promptExcerpt === "" ? "(an empty message)" : (promptExcerpt ?? "(not logged)");
}

/** Largest first. */
export function ranked(counts: Counts): [name: string, count: number][] {
  return Object.entries(counts).sort(([, a], [, b]) => b - a);
}
