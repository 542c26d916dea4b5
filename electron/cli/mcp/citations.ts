import { InputError } from "../../../shared/model/limits.ts";
import type { Row } from "../../../shared/model/tables.ts";
import type { Evidence } from "../../../shared/rules/rule.ts";
import { evidencePlace } from "../../engine/pages/findings.ts";
import type { Reader } from "../../engine/pages/reader.ts";

/** How results name a record, and how a model asks for it. */
export interface Citation {
  line?: number;
  file?: string;
  /** Where a line holds several records: which of them, from 0. */
  part?: number;
  conversation?: string;
  message?: number;
}

function isOnLineOf({ index: { events }, store }: Reader, row: Row, other: Row): boolean {
  return events.lineOf(row) === events.lineOf(other) && store.fileOf(row) === store.fileOf(other);
}

function firstOnLine(reader: Reader, row: Row): Row {
  let first = row;
  while (first > 0 && isOnLineOf(reader, first - 1, row)) first--;
  return first;
}

export function cite(reader: Reader, evidence: Evidence): Citation {
  const place = evidencePlace(reader, evidence);
  if (place.line === undefined) return { conversation: place.conversation, message: place.message };
  const part = evidence.row - firstOnLine(reader, evidence.row);
  return { line: place.line, ...(place.file !== null && { file: place.file }), ...(part > 0 && { part }) };
}

/** A line within a record of several lines stands for that record. */
function rowCitedByLine(reader: Reader, line: number, file: string | null, part: number): Row {
  const { store, index } = reader;
  const { events } = index;
  const shownNames = new Map<string | null, string | null>();
  let nearest = -1;
  for (let row = 0; row < events.length; row++) {
    if (events.lineOf(row) === 0 || events.lineOf(row) > line || events.lineOf(row) < events.lineOf(nearest)) continue;
    const name = store.fileOf(row);
    if (!shownNames.has(name)) shownNames.set(name, reader.lineOf(row).file);
    if (shownNames.get(name) === file) nearest = row;
  }
  const row = firstOnLine(reader, nearest) + part;
  if (nearest >= 0 && row <= nearest && line < events.lineOf(row) + store.raw(row).trimEnd().split("\n").length)
    return row;
  const hasOtherFiles = [...shownNames.keys()].some((name) => name !== null);
  throw new InputError(
    `there is no ${part > 0 ? `part ${part}` : "record"} at line ${line}${hasOtherFiles ? "; give the file as it is cited" : ""}`,
  );
}

export function rowCited(reader: Reader, { line, file, part = 0, conversation, message }: Citation): Row {
  if (line !== undefined) return rowCitedByLine(reader, line, file ?? null, part);
  if (conversation === undefined || message === undefined)
    throw new InputError("name a line or, in a database, a conversation and a message");
  const { events } = reader.index;
  for (let row = 0; row < events.length; row++)
    if (events.offsetOf(row) === message && cite(reader, { row }).conversation === conversation) return row;
  throw new InputError(`there is no message ${message} in a conversation with that whole id`);
}
