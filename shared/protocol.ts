import type { DiscoveryApi } from "./discovery.ts";
import type { ExportsApi } from "./exports.ts";
import type { FindingMark, FindingsApi } from "./findings.ts";
import type { InsightsPage } from "./insights/page.ts";
import type { Section } from "./model/detail.ts";
import type { Fields } from "./model/json.ts";
import type { LevelName } from "./model/level.ts";
import type { MessageDrawing, Overlay } from "./model/overlay.ts";
import type { Phrase, Words } from "./model/phrase.ts";
import type { Role, StatusName, StepKindName } from "./model/step.ts";
import type { StepCounts, UsageTotals } from "./model/totals.ts";
import type { ConversationRef, EventRef, Page, SourceId, StepRef, ViewSpec } from "./refs.ts";

// All that crosses between the engine and its callers. It is plain data, masked unless the caller revealed secrets.

export type * from "./refs.ts";

/** How the user wants a source read. */
export interface ReadingOptions {
  /** Overrides detection. */
  format?: string;
  /** Assumed for times that name none: an IANA name, an offset or `local`. */
  zone?: string;
  /** The files that were rotated away from this one are read before it. */
  rotated?: boolean;
}

export interface SourceRequest extends ReadingOptions {
  id: SourceId;
  path: string;
  /** What to call it, where the path says nothing: standard input is read from a temporary file. */
  name?: string;
}

export interface SourceStatus {
  id: SourceId;
  name: string;
  /** Null for standard input. */
  path: string | null;
  /** `waiting` is for a file that does not exist yet, and `stopped` for indexing that the user cancelled. */
  phase: "waiting" | "indexing" | "ready" | "stopped" | "failed";
  /** From 0 to 1, while indexing. */
  progress: number;
  format: FormatInfo | null;
  isFormatChosen: boolean;
  encoding: string;
  /** The zone that is assumed for times that name none. Null while there are no such times. */
  zone: string | null;
  /** How many rotated siblings it had when it was opened, and whether they are read with it. */
  rotated: { files: number; areRead: boolean };
  events: number;
  unparsed: number;
  conversations: number;
  bytes: number;
  /** When it last grew or changed while open. */
  changedAt: number | null;
  /** Why it failed. */
  error: string | null;
  /** The last thing that happened to it that the user should know of, such as being cleared. */
  notice: { text: string; at: number } | null;
  /** Why it cannot be read just now, for as long as that lasts. */
  trouble: string | null;
  /** Goes up whenever an answer about this source may have changed. */
  revision: number;
}

export interface FormatInfo {
  id: string;
  name: string;
  storage: "log" | "database";
  payloadKey: string | null;
  hasOverlay: boolean;
  /** Null where the format has no conversations. */
  nouns: { conversation: string; turn?: string } | null;
}

export interface EventRow {
  ref: EventRef;
  /** Null in a database, where `ref.offset` is the message's index. */
  line: number | null;
  /** Where a source spans files: the one that holds the line, unless it is the one that was opened. */
  file: string | null;
  time: number | null;
  level: LevelName | null;
  kind: string;
  stepKind: StepKindName | null;
  summary: Phrase;
  durationMs: number | null;
  isUnparsed: boolean;
  /** What happened to the file just before this event. */
  marker: string | null;
  /** Gravest first, and empty until findings are asked for. */
  findings: FindingMark[];
}

export interface TimelineRow extends EventRow {
  /** It does not match, but stands near a row that does. */
  isContext: boolean;
  /** The values of the fields that were asked for as columns. */
  cells: string[];
}

export interface TimelinePage extends Page<TimelineRow> {
  /** The total without the context rows. */
  matched: number;
  /** From 0 to 1: how much of the sources the query has been through. */
  progress: number;
  error: string | null;
}

/** A row of a view to move to. */
export interface Landing {
  position: number;
  ref: EventRef;
}

export type GoToTarget = { source: SourceId; line: number } | { time: number };

export interface Found {
  count: number;
  /** Matches that the view's own query leaves out. */
  hidden: number;
  /** Which of them the given row is. */
  current: number | null;
  /** Where along the view they are, from 0 to 1. */
  marks: number[];
  progress: number;
  error: string | null;
}

export interface HistogramData {
  start: number;
  stepMs: number;
  /** For each bar, its count of events at each level, from unknown to fatal. */
  bars: number[][];
}

export interface FieldStats {
  total: number;
  /** How many of the events were read. The counts are of these. */
  sampled: number;
  fields: { path: string; events: number; distinct: number; values: [value: string, count: number][] }[];
}

/** Names an event from one run to the next. */
export interface Anchor {
  offset: number;
  line: number;
  checksum: number;
}

/** What the inspector shows is cut to a size that a window can draw, unless it is asked for whole. */
export interface Clipped {
  isClipped: boolean;
}

export interface EventDetail extends Clipped {
  row: EventRow;
  sections: Section[];
  fields: Fields;
  raw: string;
  bytes: number;
  step: StepRef | null;
  conversationTitle: string | null;
  isOwnerInferred: boolean;
}

export interface ConversationRow extends StepCounts {
  ref: ConversationRef;
  /** Null for the one that gathers events whose conversation was not logged. */
  id: string | null;
  title: string;
  /** When it was last active. */
  time: number | null;
  failures: number;
  isSubagent: boolean;
  isDamaged: boolean;
}

export interface ConversationsPage extends Page<ConversationRow> {
  /** Why the source has more than these. */
  remark: string | null;
}

/** A whole tree without its words, one entry a step, in reading order. The conversation itself comes first. */
export interface TraceShape {
  ref: ConversationRef;
  totals: StepCounts & UsageTotals & { durationMs: number | null };
  /** The same conversation in the other open sources. */
  elsewhere: ConversationRef[];
  /** Whether steps have start times. Without them, only order and some durations are known. */
  isTimed: boolean;
  steps: Int32Array;
  depths: Uint8Array;
  kinds: Uint8Array;
  statuses: Uint8Array;
  flags: Uint16Array;
  starts: Float64Array;
  durations: Float64Array;
}

export interface StepRow {
  step: number;
  kind: StepKindName;
  status: StatusName;
  name: string;
  words: Phrase;
  badges: Words[];
  durationMs: number | null;
  findings: FindingMark[];
}

export interface StepDetail extends Clipped {
  row: StepRow;
  /** The names of the steps above it, outermost first. */
  path: string[];
  start: number | null;
  usage: UsageTotals;
  usageRemark: string | null;
  sections: Section[];
  /** The events that began and ended it. */
  events: Pick<EventRow, "ref" | "line" | "file" | "kind">[];
  /** The name of a file that it left behind. */
  linkedFile: string | null;
}

export interface MessageRow extends UsageTotals {
  step: number;
  role: Role;
  time: number | null;
  status: StatusName;
  text: string | null;
  remark: string | null;
  bytes: number | null;
  traceItems: number;
  durationMs: number | null;
}

export type OverlayPage =
  | { type: "missing"; advice: { text: string; command: string } }
  | { type: "state"; overlay: Overlay; text: string[] }
  | {
      type: "moment";
      overlay: Overlay;
      text: string[];
      /** As it was one event earlier. */
      before: Overlay | null;
      /** The event that left it so, and its place among all that can change it. */
      event: EventRow;
      position: number;
      count: number;
      drawing: MessageDrawing | null;
    };

export interface OverlayMoment {
  position: number;
  /** Go on from there, forwards or backwards, until the overlay differs. */
  change?: 1 | -1;
}

/** Asking about another view cancels the work on the one before. */
export interface TimelineApi {
  /** A `start` of null asks for the newest rows. `columns` are paths of fields. */
  timeline(view: ViewSpec, start: number | null, count: number, columns?: string[]): TimelinePage;
  /** Where an event stands in a view or, if it is not shown, the next of its source. */
  positionOf(view: ViewSpec, event: EventRef): Promise<Landing | null>;
  goTo(view: ViewSpec, target: GoToTarget): Landing | null;
  /** The matches of a second query within a view. */
  find(view: ViewSpec, query: string, position: number | null): Found;
  /** Where a /regex/ matches in each of these texts. A window cannot stop a pattern that takes too long, and the engine can. */
  matchesIn(regex: string, texts: string[]): [start: number, end: number][][];
  /** It wraps round at either end. */
  nextMatch(view: ViewSpec, query: string, from: number, direction: 1 | -1): Promise<Landing | null>;
  histogram(view: ViewSpec): Promise<HistogramData | null>;
  fields(view: ViewSpec): Promise<FieldStats>;
  /** For a view of one source. Null if another view was asked for before its search ended. */
  insights(view: ViewSpec): Promise<InsightsPage | null>;
  /** The fields of a whole source, for completing a query. */
  vocabulary(source: SourceId): Promise<FieldStats>;
  lastEvents(sources: SourceId[]): EventRef[];
  originalLines(view: ViewSpec, first: number, last: number): string;
}

/** A thing that no longer exists gives null. */
export interface SourceApi {
  sources(): SourceStatus[];
  revealSecrets(isRevealed: boolean): void;
  stopIndexing(source: SourceId): void;
  resumeIndexing(source: SourceId): void;
  anchorOf(ref: EventRef): Anchor | null;
  anchored(anchors: (Anchor & { source: SourceId })[]): (EventRow | null)[];
  event(ref: EventRef, isWhole?: boolean): EventDetail | null;
  stepOf(ref: EventRef): StepRef | null;
  /** The event that began a step. */
  eventOf(ref: StepRef): EventRef | null;
  /** Newest first. */
  conversations(source: SourceId, start: number, count: number): ConversationsPage;
  trace(ref: ConversationRef): TraceShape | null;
  stepRows(ref: ConversationRef, steps: number[]): StepRow[];
  step(ref: StepRef, isWhole?: boolean): StepDetail | null;
  messages(ref: ConversationRef, start: number, count: number): Page<MessageRow>;
  /** Where the message that a step belongs to stands in the transcript. */
  messagePosition(ref: StepRef): number | null;
  /** The steps whose words hold a text, whatever its case. */
  findSteps(ref: ConversationRef, text: string): Promise<number[]>;
  /** Opens the file that a step left behind as a source, and says whether it was found. */
  openLinkedFile(ref: StepRef): boolean;
  /** As of an event, or else the latest. `focus` is the index of the message to draw. */
  overlay(ref: ConversationRef, at: EventRef | null, focus: number | null): OverlayPage | null;
  seekOverlay(ref: ConversationRef, moment: OverlayMoment): EventRef | null;
}

/** What a window may ask. */
export type EngineApi = SourceApi & TimelineApi & FindingsApi & DiscoveryApi & ExportsApi;

/** What the engine tells a window unasked. */
export interface EngineEvents {
  sourcesChanged(sources: SourceStatus[]): void;
}
