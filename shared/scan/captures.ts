import { doubled } from "../model/table.ts";
import { type Zone, zoneNamed } from "../model/zone.ts";
import { Choices } from "./choices.ts";
import { type Field, type FieldType, MAX_FIELDS } from "./fields.ts";
import { hashBytes, Interner } from "./interner.ts";
import type { Piece } from "./pieces.ts";
import { Byte, isDigit, Slice } from "./slice.ts";
import { TimeReader, timeFromEpoch } from "./time.ts";

function readNumber(slice: Slice, start: number, end: number): number {
  const { bytes } = slice;
  let value = 0;
  let at = start;
  for (; at < end && isDigit(bytes[at]); at++) value = value * 10 + bytes[at] - Byte.Zero;
  if (at === end && at - start < 16) return at === start ? Number.NaN : value;
  if (bytes[at] === Byte.Dot && at > start && end - start < 16) {
    let scale = 1;
    for (at++; at < end && isDigit(bytes[at]); at++, scale *= 10) value = value * 10 + bytes[at] - Byte.Zero;
    // Both numbers are exact, so their quotient is the double nearest to the text.
    if (at === end) return value / scale;
  }
  return isDigit(bytes[bytes[start] === Byte.Minus ? start + 1 : start]) ? Number(slice.text(start, end)) : Number.NaN;
}

function readFlag({ view }: Slice, start: number, end: number): number {
  const lowerCase = view.getInt32(start) | 0x20202020;
  if (lowerCase === 0x74727565 && end - start === 4) return 1;
  return lowerCase === 0x66616c73 && end - start === 5 ? 0 : Number.NaN;
}

export const CLOCKS = new TimeReader();

const LONG_TEXT_BYTES = 2048;
const OPENING_BYTES = 32;

function readDerived({ derive, glance }: Field, slice: Slice, start: number, end: number, isEscaped: boolean): number {
  // An opening stops short of the first escape, so it needs no decoding.
  const glanced =
    end - start > LONG_TEXT_BYTES ? glance?.(slice.text(start, start + OPENING_BYTES).split("\\")[0]) : undefined;
  return (
    glanced ?? derive?.(isEscaped ? JSON.parse(slice.text(start - 1, end + 1)) : slice.text(start, end)) ?? Number.NaN
  );
}

/**
 * A layout says where each field of a record stands in the batch's values: at that distance from the record's first
 * value or, if negative, at its complement in the batch, where all records of one shape share it. After the slots come
 * one more than the position of the grammar, the number of items, and a layout for each item. The first layout, that
 * of unparsed lines, has no grammar.
 */
export const LAYOUT_WIDTH = MAX_FIELDS + 2;
export const UNPARSED_LAYOUT = 0;
/** The shared value that stands for a missing field. */
const MISSING = -1;

/** A shape with more values than this is left to the slow way. */
export const MAX_SHAPE_VALUES = 100;

/** Where a piece's field stands in its record's layout. */
export function placeOf({ item }: Piece, { slot }: Field): number {
  return item * LAYOUT_WIDTH + slot;
}

/** The common types of field, as numbers, which are told apart sooner. */
const Common = { Number: 0, Hash: 1, Symbol: 2, None: 3 } as const;
const COMMON: Partial<Record<FieldType, number>> = {
  number: Common.Number,
  hash: Common.Hash,
  symbol: Common.Symbol,
  tag: Common.Symbol,
};

/** Gathers the declared fields of one batch of records, each field as one number. */
export class Captures {
  readonly symbols = new Interner();
  values = new Float64Array();
  length = 0;
  layouts: number[] = [];
  /** A place among the values of the batch's first record whose time names no zone. */
  firstBareTime = Number.POSITIVE_INFINITY;
  readonly times = new TimeReader((reading) => {
    this.firstBareTime = Math.min(this.firstBareTime, this.length);
    return this.#zone(reading);
  });
  #zone: Zone = zoneNamed();
  readonly #layoutsByPlaces = new Map<string, number>();
  readonly #types: number[];
  readonly #choices: (Choices | undefined)[];
  readonly #fields: readonly Field[];

  constructor(fields: readonly Field[]) {
    this.#types = fields.map(({ type }) => COMMON[type] ?? Common.None);
    this.#fields = fields;
    this.#choices = fields.map(({ choices }) => (choices?.length ? new Choices(choices) : undefined));
  }

  startBatch(zone: string | undefined, values: Float64Array<ArrayBuffer>): void {
    this.values = values;
    this.#zone = zoneNamed(zone);
    this.firstBareTime = Number.POSITIVE_INFINITY;
    this.symbols.reset();
    this.#layoutsByPlaces.clear();
    this.layouts = [];
    this.values[~MISSING] = Number.NaN;
    this.length = 1;
    this.addLayout(0, [], []);
  }

  /** Makes room for one record's values and those that its shape shares. */
  reserve(count: number = MAX_SHAPE_VALUES): void {
    while (this.length + count > this.values.length) this.values = doubled(this.values);
  }

  /** For when a line that began like a record turned out to be none of the shapes. */
  forgetAttempt(): void {
    if (this.firstBareTime === this.length) this.firstBareTime = Number.POSITIVE_INFINITY;
  }

  isNumber(slot: number): boolean {
    return this.#types[slot] === Common.Number;
  }

  /**
   * A field's value from its text, which is given without quotes. `isEscaped` says that it is JSON with escapes.
   * In one piece it is too long to be inlined, and so V8 inlines the hashing into it.
   */
  read(slot: number, slice: Slice, start: number, end: number, isEscaped: boolean): number {
    const type = this.#types[slot];
    if (type === Common.Symbol || (type === Common.Hash && !isEscaped)) {
      const hash = hashBytes(slice.view, start, end);
      return type === Common.Hash ? hash : this.symbols.idOf(hash, slice, start, end, isEscaped);
    }
    const field = this.#fields[slot];
    if (field.type === "derived") return readDerived(field, slice, start, end, isEscaped);
    if (isEscaped) {
      const text = Slice.of(JSON.parse(slice.text(start - 1, end + 1)));
      return this.read(slot, text, text.start, text.end, false);
    }
    if (type === Common.Number) return readNumber(slice, start, end);
    if (field.type === "time")
      return this.times.skip(slice, start) >= 0 ? this.times.time : timeFromEpoch(readNumber(slice, start, end));
    if (field.type === "clock") return CLOCKS.readClock(slice, start);
    if (field.type === "flag") return readFlag(slice, start, end);
    const choice = this.#choices[slot]?.at(slice, start) ?? -1;
    return choice < 0 ? Number.NaN : choice;
  }

  /** Adds the values of a record that was read the slow way, and returns their layout. */
  takeAll(grammar: number, pieces: readonly Piece[]): number {
    this.reserve(pieces.length);
    const places: number[] = [];
    for (const piece of pieces) if (piece.field) places.push(this.#takePiece(piece, piece.field));
    const key = `${grammar} ${places}`;
    const layout = this.#layoutsByPlaces.get(key) ?? this.addLayout(grammar, places, []);
    this.#layoutsByPlaces.set(key, layout);
    return layout;
  }

  /** `places` are those of a record's own values, in order. The values of the `shared` pieces are added here. */
  addLayout(grammar: number, places: readonly number[], shared: readonly Piece[]): number {
    const { layouts } = this;
    const layout = layouts.length;
    const lastPlace = places.reduce((a, b) => Math.max(a, b), 0);
    const items = shared.reduce((most, { item }) => Math.max(most, item), Math.floor(lastPlace / LAYOUT_WIDTH));
    for (let item = 0; item <= items; item++) layouts.push(...Array(MAX_FIELDS).fill(MISSING), grammar, items);
    for (const [distance, place] of places.entries()) layouts[layout + place] = distance;
    for (const piece of shared)
      if (piece.field) layouts[layout + this.#takePiece(piece, piece.field)] = ~(this.length - 1);
    return layout;
  }

  #takePiece(piece: Piece, field: Field): number {
    const { slice, start, end, isEscaped } = piece;
    const value = this.read(field.slot, slice, start, end, isEscaped);
    this.values[this.length++] = value;
    return placeOf(piece, field);
  }
}
