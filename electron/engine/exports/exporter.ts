import type { ExportChoice } from "../../../shared/exports.ts";
import type { Format } from "../../../shared/formats/format.ts";
import type { Scope } from "../../../shared/insights/scope.ts";
import type { Row, StepIndex } from "../../../shared/model/tables.ts";
import type { Reader } from "../pages/reader.ts";

export interface Origin {
  name: string;
  reader: Reader;
}

export interface ExportedRow {
  origin: Origin;
  row: Row;
  isContext: boolean;
}

/** What the user asked to have exported. */
export interface Material {
  /** There are several only in a merged view. */
  origins: readonly Origin[];
  query: string;
  columns: readonly string[];
  /** The conversation of the first source that was named, if one was. */
  root: StepIndex | undefined;
  hasContext: boolean;
  isMasked: boolean;
  /** In the view's order. Walking them reports progress. */
  rows(): Iterable<ExportedRow>;
  /** The part of the first source that the query matches. */
  scope(): Scope;
  /** From 0 to 1. */
  advance(share: number): void;
}

export interface Exporter extends Omit<ExportChoice, "id"> {
  extension: string;
  needsFindings?: boolean;
  /** What a source of this format lacks for it, if anything. */
  lackIn?(format: Format): string | undefined;
  /** The export can be paused or cancelled after any piece, so none should take long. A piece may be empty. */
  write(material: Material): Iterable<string>;
}
