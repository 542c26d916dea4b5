import type { Format } from "../../../shared/formats/format.ts";
import type { EventIndex } from "../../../shared/model/event-index.ts";
import type { Fields } from "../../../shared/model/json.ts";
import type { Row, StepIndex } from "../../../shared/model/tables.ts";
import type { EventRef } from "../../../shared/protocol.ts";
import type { Sought } from "../../../shared/query/syntax.ts";

export type Place = Omit<EventRef, "source">;

/** How a store tells its source what is going on, and learns that it should stop. */
export interface Progress {
  readonly signal: AbortSignal;
  /** The index has changed. `share` is how much of the work is done, from 0 to 1. */
  advanced(share: number): void;
  notice(text: string): void;
}

/** A user's search keeps to the workers, which leaves the engine free to show its matches. Other searches take any. */
export type Threads = "workers" | "any";

/** Where a source's records are kept: a log file or a database. Nothing here is masked. */
export interface Store {
  readonly format: Format;
  /** Replaced by a new one when the source is read anew or closed, by which work that pauses knows to stop. */
  readonly index: EventIndex;
  readonly bytes: number;
  readonly encoding: string;
  /** The files that it reads. */
  readonly paths: string[];
  /** What keeps part of it from being read, in the user's words. */
  readonly damage: string | null;
  /** How many events are there in full. The one after them, if any, is still being written. */
  readonly wholeEvents: number;
  /** Brings the index up to date. */
  refresh(progress: Progress): Promise<void>;
  raw(row: Row): string;
  fields(row: Row): Fields;
  header(conversation: StepIndex): Fields;
  /** The files or stored conversations that it has. */
  generations(): number[];
  placeOf(row: Row): Place;
  rowAt(place: Place): Row | undefined;
  /** The file that holds a row, from the source's folder, unless it is the one that the source is named for. */
  fileOf(row: Row): string | null;
  markerAt(row: Row): string | null;
  /** Where a batch of rows to test should end, so that it is a moment's work. */
  batchEnd(first: Row): Row;
  /** Clears the entries of `mask`, which stands for the rows from `first` on, whose records do not match. */
  test(term: Sought, first: Row, mask: Uint8Array<ArrayBuffer>, threads?: Threads): Promise<void>;
  close(): void;
}
