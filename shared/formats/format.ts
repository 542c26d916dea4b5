import type { Documents } from "../decode/json-documents.ts";
import type { FormatInsights } from "../insights/format-insights.ts";
import type { Section } from "../model/detail.ts";
import type { EventIndex } from "../model/event-index.ts";
import type { Fields, Json } from "../model/json.ts";
import type { Outline, StoredRecord } from "../model/outline.ts";
import type { MessageDrawing, Overlay } from "../model/overlay.ts";
import type { Phrase, Words } from "../model/phrase.ts";
import type { Role } from "../model/step.ts";
import type { SourceReader, StepView } from "../model/step-view.ts";
import type { Row } from "../model/tables.ts";
import type { Rule } from "../rules/rule.ts";
import type { Field } from "../scan/fields.ts";
import type { Grammar } from "../scan/grammar.ts";
import type { ScannedRecord } from "../scan/scanned-record.ts";
import type { Machine, Place } from "./places.ts";

/** A step as one row of the tree. */
export interface StepLabel {
  name: string;
  words?: Phrase;
  badges?: (Words | false)[];
}

/** A step as an entry of the transcript. */
export interface MessageText {
  /** Absent where the source does not record it. */
  text?: string;
  /** The size of the whole message in UTF-8, where it is known. */
  bytes?: number | null;
  /** Why the text is absent or not whole. */
  remark?: string;
}

/** How a format with conversations puts its steps into words. */
export interface Conversations {
  /** What the producer calls a conversation and, if it has any, a user turn, in the singular. */
  nouns: { conversation: string; turn?: string };
  /** Where the fold knew a conversation only by a hash, its id is read from its records. */
  idOf?(conversation: StepView): string;
  /** Says so where a source has more conversations than are listed. */
  remark?(index: EventIndex): string | false;
  /** By default a conversation is known by its first prompt. */
  title?(conversation: StepView): string;
  label(step: StepView): StepLabel;
  explain(step: StepView): Section[];
  message(step: StepView, role: Role): MessageText;
  /** A tool call's arguments, where they are logged, and whether the producer redacted or cut them. */
  call?(step: StepView): { args?: Json; isAltered?: boolean };
  /** What a call returned, where that is logged. */
  output?(step: StepView): string | undefined;
  /** Tools that wait for a sub-agent or the user, and so are never slow. */
  waitingTools?: readonly string[];
  /** Each request of a turn begins with the whole of the one before, which is all that a cache can give back. */
  resendsHistory?: boolean;
  /** Why a call or a request failed. Absent where the source never says. */
  errorOf?(step: StepView): string;
  /** Set where the source does not record which step used which tokens. */
  usageRemark?: string;
  linkedFile?(step: StepView): LinkedFile | undefined;
}

/** A file that a step left behind, which can be opened as a source of its own. */
export interface LinkedFile {
  /** What it is, in a word. */
  noun: string;
  /** Checked to be the name of such a file and of nothing else. */
  name: string;
  /** Where it lies within a project's folder, and the folders that the record gives for the project. */
  subfolder: string;
  folders: string[];
  /** It is looked for only right beside the source. */
  isBeside?: boolean;
}

interface OverlayBase {
  /** The overlay as the app itself prints it. */
  print(overlay: Overlay): string[];
}

/** What the app would have on screen on opening a stored conversation. */
export interface StoredOverlay extends OverlayBase {
  from: "state";
  reopened(conversation: StepView): Overlay;
}

/** What the app had on screen at any line of its log. */
export interface LoggedOverlay extends OverlayBase {
  from: "events";
  /** The kinds of event that can change it, and those of them without which there is none. */
  kinds: readonly string[];
  requiredKinds: readonly string[];
  /** How to make the app log them. */
  advice: { text: string; command: string };
  at(source: SourceReader, row: Row): Overlay;
  drawingAt(source: SourceReader, row: Row, message: number): MessageDrawing;
}

interface FormatBase {
  /** What `--format` takes and `summary` prints. */
  id: string;
  name: string;
  /** The key that wraps a record's own fields, which queries and the inspector look through. */
  payloadKey?: string;
  /** Fields that are the same in all events of one kind, so that a query need parse only one of them. */
  fieldsOfKind?: readonly string[];
  /** Whether events name the module that logged them, in the index's `target` column. */
  hasTargets?: boolean;
  /** Whether one record can begin or end several tool calls. */
  hasManyCallsInRecord?: boolean;
  /** The fields that hold a request's id, for `request:`. */
  requestIdFields?: readonly string[];
  /** Its conversations are only the records that share such an id, so `tool` and `status` stay ordinary fields. */
  groupsByRequestId?: boolean;
  /** Kinds of event that, below level warn, hold only numbers, ids and repeated text. No secret is sought there. */
  kindsWithoutText?: readonly string[];
  /** Where its app keeps such files, for the start screen. */
  places?(machine: Machine): Place[];
  /** Its own rules, beside those for every format. */
  rules?: readonly Rule[];
  insights?: FormatInsights;
  /** `tool` is the name of the call that the record is filed under, if any. */
  summarize(fields: Fields, kind: string, tool?: string): Phrase;
  /** What the inspector shows above a record's fields. */
  explain?(fields: Fields, kind: string): Section[];
  conversations?: Conversations;
  overlay?: StoredOverlay | LoggedOverlay;
}

/** Where a running server shows its newest records, oldest first. */
export interface Endpoint {
  path: string;
  parameters: Record<string, string>;
  /** Undefined if the answer is not this server's. */
  rowsOf(answer: Json | undefined): Json[] | undefined;
}

/** Other files that belong to a file's conversation, such as those of its sub-agents. They are read with it. */
export interface Companions {
  /** What they are called. */
  name: RegExp;
  /** A folder beside the file, by the file's name without its extension. All of them in it or below it belong. */
  folder?(stem: string): string;
  /** Folders whose files count as beside it too, given its own and when it was last written. */
  laterFolders?(folder: string, writtenAt: number): string[];
  /** One beside the file belongs if it names as its owner the file, or another that belongs. Both get a file's head. */
  idOf(head: string): string | undefined;
  ownerOf(head: string): string | undefined;
}

/** Scores below this are for formats that take whatever no other claims. Their sources are looked at again as they grow. */
export const CONFIDENT = 50;

export interface LogFormat<State = unknown> extends FormatBase {
  storage: "log";
  /** From 0 to 100: how surely this text, without colour codes, is of this format. */
  score(sample: string): number;
  fields: readonly Field[];
  grammars: readonly Grammar[];
  endpoint?: Endpoint;
  documents?: Documents;
  companions?: Companions;
  /** The fold's memory between the records of one file. It must be plain data, and stay small: it is copied while following. */
  initialState(): State;
  /** Classifies one record and files it under its steps. */
  fold(state: State, record: ScannedRecord, index: EventIndex): void;
  /** The id that the fold recalls for most records. Looking ahead at it spares waiting for memory. */
  keyField?: Field;
  /** For records that come in any order: makes all steps anew, from what the fold left in a table of its own. */
  link?(folded: EventIndex, index: EventIndex): void;
}

/** A SQLite table with one row for each conversation. */
export interface DatabaseFormat extends FormatBase {
  storage: "database";
  table: string;
  /** A database is of this format if the table has these. */
  requiredColumns: readonly string[];
  /** The column that says when a row was last written. */
  updatedColumn: string;
  /** The keys of a record that its row does not spell. All its other words must stand in the row. */
  impliedKeys: readonly string[];
  records(row: Fields): StoredRecord[];
  /** With the records, which it has to parse anyway. */
  outline(row: Fields): { outline: Outline; records: StoredRecord[] };
}

export type Format = LogFormat | DatabaseFormat;
