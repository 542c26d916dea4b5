import type { Field } from "./fields.ts";
import { Byte, Slice } from "./slice.ts";

/** What else could stand in a piece's place without changing how the rest of its line reads. */
export const Hole = {
  /** Nothing: it is part of the line's shape. */
  Fixed: 0,
  /** The inside of any JSON string. */
  JsonString: 1,
  /** Any JSON number. */
  JsonNumber: 2,
  JsonContainer: 3,
  Time: 4,
  /** Anything, to the end of the line. It fills no field. */
  Rest: 5,
  /** Where the other kind of container would hold fields. */
  JsonList: 6,
  JsonObject: 7,
  /** A time of day. */
  Clock: 8,
  // These two come last, since one comparison finds both.
  /** Any text without blanks, commas or backslashes whose quotes are closed, but not true or false. */
  Word: 9,
  /** The same, but for blanks and commas between its quotes. */
  Phrase: 10,
} as const;
export type Hole = (typeof Hole)[keyof typeof Hole];

/** A value within a record. */
export interface Piece {
  slice: Slice;
  start: number;
  end: number;
  hole: Hole;
  field: Field | undefined;
  /** It is the inside of a JSON string that has escapes. */
  isEscaped: boolean;
  /** Which item of a list it stands in, from 1; 0 for the record's own values. */
  item: number;
}

/** What a grammar found in a record. */
export interface Reading {
  /** No field of the record, or of an item, is filled by more than one. */
  pieces: Piece[];
  /** The pieces are in order, and any text that differs from this one only in their holes reads the same way. */
  isTypical: boolean;
}

export function piece(slice: Slice, start: number, end: number, hole: Hole, field?: Field, isEscaped = false): Piece {
  return { slice, start, end, hole, field, isEscaped, item: 0 };
}

/** A value with only two spellings is read faster as two shapes than as a hole. */
export function isBoolean({ view }: Slice, start: number, end: number): boolean {
  if (end - start === 4) return view.getInt32(start) === 0x74727565; // true
  return end - start === 5 && view.getInt32(start) === 0x66616c73 && view.getUint8(end - 1) === 0x65; // false
}

/** Values that do not stand in the record as such. They share a buffer, since making one takes longer than filling it. */
export function textPieces(values: readonly [Field, string][]): Piece[] {
  const slice = Slice.of(values.map(([, text]) => text).join("\n"));
  let start = 0;
  return values.map(([field, text]) => {
    let end = start - 1;
    for (let lines = text.split("\n").length; lines > 0; lines--) end = slice.bytes.indexOf(Byte.Newline, end + 1);
    const found = piece(slice, start, end, Hole.Fixed, field);
    start = end + 1;
    return found;
  });
}
