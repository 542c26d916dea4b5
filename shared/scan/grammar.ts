import { asFields, type Fields, parseJson } from "../model/json.ts";
import { type Field, fieldsByPath } from "./fields.ts";
import { JsonReader } from "./json-reader.ts";
import { type Reading, textPiece } from "./pieces.ts";
import type { Slice } from "./slice.ts";

/** One way of writing a record. A format lists those that can stand in its files. All see lines without colour. */
export interface Grammar {
  /**
   * Finds the declared fields of the record that starts with this line, if one does. This must not depend on the
   * lines before it. A record that gained more lines is read once more, whole.
   */
  read(record: Slice): Reading | undefined;
  /** Says whether a line that starts no record belongs to the one before it. Absent where records have one line. */
  continues?(line: Slice): boolean;
  /** Says whether a line that continued a record is also its last. */
  ends?(line: Slice): boolean;
  /** Set where all values stand in the text as they are, and all keys but these. It lets a query skip most records. */
  impliedKeys?: readonly string[];
  /** Parses a record that `read` accepted. `raw` is the same text with its colour codes. */
  parse(text: string, raw: string): Fields;
}

/** JSON lines. An object that lacks a required field is some other program's. */
export function jsonLines(fields: readonly Field[], required: readonly Field[] = []): Grammar {
  const reader = new JsonReader(fields);
  return {
    read(record) {
      const reading = reader.read(record);
      const isOurs = required.every((needed) => reading?.pieces.some(({ field }) => field === needed));
      return isOurs ? reading : undefined;
    },
    impliedKeys: [],
    parse: (text) => asFields(parseJson(text)),
  };
}

interface TextRecords extends Pick<Grammar, "continues" | "ends"> {
  /** Matches the beginning of a record's first line. */
  start: RegExp;
  /** A byte that every first line begins with, which spares other lines the pattern. */
  firstByte?: string;
  parse(text: string): Fields;
}

/** Records that are rare or come in small files, where parsing each one costs nothing that matters. */
export function textRecords(
  fields: readonly Field[],
  { start, firstByte, parse, continues, ends }: TextRecords,
): Grammar {
  const wanted = fieldsByPath(fields);
  const first = firstByte?.charCodeAt(0);
  return {
    continues,
    ends,
    parse,
    read(record) {
      if ((first !== undefined && record.bytes[record.start] !== first) || !start.test(record.head())) return undefined;
      const pieces = Object.entries(parse(record.text())).flatMap(([key, value]) => {
        const field = wanted.get(key);
        return field && value !== undefined && typeof value !== "object" ? [textPiece(field, String(value))] : [];
      });
      return { pieces, isTypical: false };
    },
  };
}
