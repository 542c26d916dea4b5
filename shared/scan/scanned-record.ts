import { type Level, levelOf } from "../model/level.ts";
import { BySymbol, type SymbolId, type Symbols } from "../model/symbols.ts";
import type { Row } from "../model/tables.ts";
import type { Batch } from "./batch.ts";
import { LAYOUT_WIDTH, UNPARSED_LAYOUT } from "./captures.ts";
import { type Field, MAX_FIELDS } from "./fields.ts";

const LEVELS = new BySymbol(levelOf);

/** What follows from these fields. Where they are among a line's fixed bytes, it is worked out once for all lines of that shape. */
export interface ByShape<Value> {
  fields: readonly Field[];
  derive(record: ScannedRecord, symbols: Symbols): Value;
}

/** What a fold sees of a record: its declared fields. One object walks a whole batch. */
export class ScannedRecord {
  row: Row = 0;
  /** The position of the grammar that read it, or -1 for an unparsed line. */
  grammar = 0;
  readonly #layouts: Int32Array;
  readonly #values: Float64Array;
  readonly #symbolIds: Int32Array;
  readonly #symbols: Symbols;
  readonly #byShape: unknown[];
  #layout = 0;
  #firstValue = 0;
  #item: ScannedRecord | undefined;

  private constructor(layouts: Int32Array, values: Float64Array, symbolIds: Int32Array, symbols: Symbols) {
    this.#layouts = layouts;
    this.#values = values;
    this.#symbolIds = symbolIds;
    this.#symbols = symbols;
    this.#byShape = Array(layouts.length / LAYOUT_WIDTH).fill(undefined);
  }

  static over({ layouts, values, symbols: texts }: Batch, symbols: Symbols): ScannedRecord {
    return new ScannedRecord(
      layouts,
      values,
      Int32Array.from(texts, (text) => symbols.idOf(text)),
      symbols,
    );
  }

  /** The length of the record's longest list of declared items. */
  get itemCount(): number {
    return this.#layouts[this.#layout + MAX_FIELDS + 1];
  }

  /** The fields that were declared with a `*`, at one position of their lists. It is good until the next call. */
  item(position: number): ScannedRecord {
    this.#item ??= new ScannedRecord(this.#layouts, this.#values, this.#symbolIds, this.#symbols);
    const layout = position < this.itemCount ? this.#layout + (position + 1) * LAYOUT_WIDTH : UNPARSED_LAYOUT;
    this.#item.moveTo(this.row, layout, this.#firstValue);
    return this.#item;
  }

  moveTo(row: Row, layout: number, firstValue: number): void {
    this.row = row;
    this.grammar = this.#layouts[layout + MAX_FIELDS] - 1;
    this.#layout = layout;
    this.#firstValue = firstValue;
  }

  has(field: Field): boolean {
    return !Number.isNaN(this.number(field));
  }

  /** A number, time, hash or flag (1 or 0); NaN if the record has none. */
  number({ slot }: Field): number {
    const place = this.#layouts[(this.#layout + slot) | 0];
    return this.#values[place < 0 ? ~place : (this.#firstValue + place) | 0];
  }

  symbol(field: Field): SymbolId {
    const local = this.number(field);
    return local >= 0 ? this.#symbolIds[local | 0] : 0;
  }

  text(field: Field): string {
    return this.#symbols.texts[this.symbol(field)];
  }

  lookUp<Value>(field: Field, table: BySymbol<Value>): Value {
    return table.of(this.symbol(field), this.#symbols);
  }

  /** The answers are kept by shape alone, so a fold must always ask for the same thing. */
  ofShape<Value>(wanted: ByShape<Value>): Value {
    return (this.#byShape[(this.#layout / LAYOUT_WIDTH) | 0] as Value | undefined) ?? this.#derive(wanted);
  }

  #derive<Value>({ fields, derive }: ByShape<Value>): Value {
    const value = derive(this, this.#symbols);
    if (fields.every(({ slot }) => this.#layouts[this.#layout + slot] < 0))
      this.#byShape[this.#layout / LAYOUT_WIDTH] = value;
    return value;
  }

  level(field: Field): Level {
    return this.lookUp(field, LEVELS);
  }
}
