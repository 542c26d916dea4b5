import type { Format } from "../formats/format.ts";
import type { Fields } from "../model/json.ts";
import type { SourceReader, StepView } from "../model/step-view.ts";
import type { Row, StepIndex } from "../model/tables.ts";

/** Least grave first. */
export const SEVERITIES = ["notice", "warn", "error"] as const;
export type Severity = (typeof SEVERITIES)[number];
export const SEVERITY_NOUNS = { notice: "notice", warn: "warning", error: "error" } as const;
export const SEVERITY_TONES = { notice: "muted", warn: "warn", error: "bad" } as const;

export interface RuleSource extends SourceReader {
  raw(row: Row): string;
}

export interface Evidence {
  row: Row;
  /** Given where the finding is about a step, rather than about the event alone. */
  step?: StepIndex;
}

/** One time that a rule applied. Those with the same `key` and `within` are one finding. */
export interface Occurrence extends Evidence {
  /** What the fault is, in terms that hold in any source, so that two can be compared. It is never shown. */
  key?: string | number;
  /** Sets apart the same fault in different places of one source. */
  within?: string | number;
  more?: Evidence[];
  /** A figure that the rule worked out, and wants back when it is put into words. */
  detail?: number;
}

/** What a finding is put into words from: its first occurrence, read as the caller may see it. */
export interface Sighting {
  source: RuleSource;
  row: Row;
  fields: Fields;
  step: StepView;
  occurrences: readonly Occurrence[];
}

export interface Verdict {
  /** What happened, with the actual values. */
  message: string;
  /** What to check. */
  next: string;
}

export interface Rule {
  id: string;
  title: string;
  severity: Severity;
  /** Rules that say the same less exactly, and keep quiet about the steps that this one names. */
  replaces?: readonly string[];
  /**
   * For a rule that reads text: in which kinds of event, and for what if not for secrets. A phrase is exact, in ASCII that
   * JSON does not escape. All is sought in one pass, so `find` is given the rows that have what any rule seeks.
   */
  seeks?: { phrase?: string; isIn(kind: string, format: Format): boolean };
  /**
   * In source order. It runs again whenever the source changes, so it works from the index wherever it can. One that
   * reads many records gives undefined for each that it passes over, so that it can be paused.
   */
  find(source: RuleSource, matches: readonly Row[]): Iterable<Occurrence | undefined>;
  describe(sighting: Sighting): Verdict;
}
