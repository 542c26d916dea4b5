import type { EvidenceRow } from "./findings.ts";
import type { ConversationRef, SourceId, ViewSpec } from "./refs.ts";

// Exports, as they cross between the engine and its callers.

export const EXPORT_IDS = ["jsonl", "csv", "markdown", "html", "atif", "otlp", "prompts"] as const;
export type ExportId = (typeof EXPORT_IDS)[number];

export interface ExportChoice {
  id: ExportId;
  name: string;
  about: string;
  /** What it is made of: the rows of a view, one conversation, or either a conversation or its whole source. */
  of: "view" | "conversation" | "either";
}

export interface ExportRequest {
  as: ExportId;
  /** An export of anything but rows is of the first source, and of those parts of it that the query matches. */
  view: ViewSpec;
  /** Paths of fields. */
  columns?: string[];
  conversation?: ConversationRef;
}

/** An export that is ready to be written. The ticket is all that a host needs to say where it goes. */
export interface PreparedExport {
  ticket: string;
  fileName: string;
}

export interface ExportStatus {
  phase: "waiting" | "writing" | "done" | "failed";
  /** From 0 to 1. */
  progress: number;
  bytes: number;
  error: string | null;
}

/** A finding is known by its rule and its first evidence. */
export type BundleSubject = ConversationRef | { source: SourceId; rule: string; evidence: EvidenceRow };

export interface ExportsApi {
  /** Only those that the source can give. */
  exportChoices(source: SourceId): ExportChoice[];
  /** It takes the place of the one before, which is cancelled if it has not ended. */
  prepareExport(request: ExportRequest): PreparedExport;
  /** Null once it is cancelled. */
  exportStatus(): ExportStatus | null;
  cancelExport(): void;
  /** Evidence to paste into a chat with a model. It is masked even if secrets are revealed. */
  bundleForModel(subject: BundleSubject): Promise<string>;
}
