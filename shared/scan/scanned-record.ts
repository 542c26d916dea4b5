import type { SymbolId, Symbols } from "../model/symbols.ts";
import type { Row } from "../model/tables.ts";
import { type Field, MAX_FIELDS } from "./fields.ts";
import type { Batch } from "./scanner.ts";

/** What a fold sees of a record: its declared fields. One object walks a whole batch. */
export class ScannedRecord {
  row: Row = 0;
  /** The position of the grammar that read it. */
  grammar = 0;
  readonly #values = new Float64Array(MAX_FIELDS);
  readonly #batchValues: Float64Array;
  readonly #symbolIds: SymbolId[];
  readonly #texts: string[];
  #present = 0;
  #nextValue = 0;

  constructor(batch: Batch, symbols: Symbols) {
    this.#batchValues = batch.values;
    this.#symbolIds = batch.symbols.map((text) => symbols.idOf(text));
    this.#texts = symbols.texts;
  }

  /** Moves on to the batch's next record, which has these fields. */
  advance(present: number): void {
    let next = this.#nextValue;
    for (let slots = present; slots !== 0; slots &= slots - 1) {
      this.#values[31 - Math.clz32(slots & -slots)] = this.#batchValues[next++];
    }
    this.#nextValue = next;
    this.#present = present;
  }

  has({ slot }: Field): boolean {
    return (this.#present & (1 << slot)) !== 0;
  }

  /** A number, time, hash or flag (1 or 0); NaN if the record has none. */
  number(field: Field): number {
    return this.has(field) ? this.#values[field.slot] : Number.NaN;
  }

  symbol(field: Field): SymbolId {
    return this.has(field) ? this.#symbolIds[this.#values[field.slot]] : 0;
  }

  text(field: Field): string {
    return this.#texts[this.symbol(field)];
  }
}
