import { asFields, type Fields, parseJson } from "../model/json.ts";
import { type Field, fieldsByPath } from "./fields.ts";
import { JsonReader } from "./json-reader.ts";
import { type Reading, textPieces } from "./pieces.ts";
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
  /** Says whether a line that continued a record has no declared field, which spares reading the record again. */
  addsNoField?(line: Slice): boolean;
  /**
   * Set where a record's later lines recur with its first, and so are learned as part of its shape: as they stand if
   * none adds a field (`fixed`), or with the holes that `read` finds in the whole record (`read`).
   */
  laterLines?: "fixed" | "read";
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

interface TextRecords extends Pick<Grammar, "continues" | "addsNoField" | "ends"> {
  /** Matches the beginning of a record's first line. */
  start: RegExp;
  /** Rules most other lines out by their bytes, which spares them being decoded. */
  mayStart?(line: Slice): boolean;
  parse(text: string): Fields;
}

export function beginsWith(character: string): (line: Slice) => boolean {
  const byte = character.charCodeAt(0);
  return ({ bytes, start }) => bytes[start] === byte;
}

/** Records that are rare or come in small files, where parsing each one costs nothing that matters. */
export function textRecords(
  fields: readonly Field[],
  { start, mayStart, parse, ...continuation }: TextRecords,
): Grammar {
  const wanted = fieldsByPath(fields);
  return {
    ...continuation,
    parse,
    read(record) {
      if (mayStart?.(record) === false || !start.test(record.head())) return undefined;
      const values: [Field, string][] = [];
      for (const [key, value] of Object.entries(parse(record.text()))) {
        const field = wanted.get(key);
        if (field && value !== undefined && typeof value !== "object") values.push([field, String(value)]);
      }
      return { pieces: textPieces(values), isTypical: false };
    },
  };
}
