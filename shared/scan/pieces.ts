import type { Field } from "./fields.ts";
import { Slice } from "./slice.ts";

/** What else could stand in a piece's place without changing how the rest of its line reads. */
export const Hole = {
  /** Nothing: it is part of the line's shape. */
  Fixed: 0,
  /** The inside of any JSON string. */
  JsonString: 1,
  /** Any number, true, false or null. */
  JsonScalar: 2,
  JsonContainer: 3,
  /** Any text without blanks, commas or backslashes whose quotes are closed. */
  Word: 4,
  Time: 5,
  /** Anything, to the end of the line. It fills no field. */
  Rest: 6,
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
}

/** What a grammar found in a record. */
export interface Reading {
  pieces: Piece[];
  /** The pieces are in order, and any line that differs from this one only in their holes reads the same way. */
  isTypical: boolean;
}

export function piece(slice: Slice, start: number, end: number, hole: Hole, field?: Field, isEscaped = false): Piece {
  return { slice, start, end, hole, field, isEscaped };
}

/** A value that does not stand in the record as such. */
export function textPiece(field: Field, text: string): Piece {
  const slice = Slice.of(text);
  return piece(slice, slice.start, slice.end, Hole.Fixed, field);
}
