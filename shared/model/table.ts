export type Column =
  | Uint8Array<ArrayBuffer>
  | Uint16Array<ArrayBuffer>
  | Uint32Array<ArrayBuffer>
  | Float32Array<ArrayBuffer>
  | Float64Array<ArrayBuffer>;

function resized<Kind extends Column>(column: Kind, length: number): Kind {
  const grown = new (column.constructor as new (length: number) => Kind)(length);
  grown.set(column);
  return grown;
}

export function doubled<Kind extends Column>(column: Kind): Kind {
  return resized(column, column.length * 2);
}

/** The typed arrays among an object's fields. */
export function columnsOf(holder: object): { holder: object; name: string; column: Column }[] {
  return Object.entries(holder).flatMap(([name, column]) =>
    ArrayBuffer.isView(column) ? { holder, name, column: column as Column } : [],
  );
}

/**
 * One typed array per column, which subclasses declare as fields. Callers index the arrays directly, but must not
 * keep one across `add` or `reserve`: growing replaces it. Entries past `length` are all zero.
 */
export abstract class Table {
  length = 0;
  #capacity = 0;

  /** Appends an entry of zeros and returns its position. */
  add(): number {
    if (this.length === this.#capacity) this.reserve(this.length + 1);
    return this.length++;
  }

  /** Spare capacity is cheap: the system gives memory only to the pages that are written. */
  reserve(capacity: number): void {
    if (capacity <= this.#capacity) return;
    this.#capacity = Math.max(Math.ceil(capacity), this.#capacity * 2, 256);
    for (const { name, column } of columnsOf(this)) {
      Object.assign(this, { [name]: resized(column.subarray(0, this.length), this.#capacity) });
    }
  }

  /** For a table whose columns are replaced by ones of this length and `spare` zeros. */
  adopt(length: number): void {
    this.length = length;
    this.#capacity = Math.ceil(length * 1.2) + 256;
  }

  /** How many entries can be added before the columns are copied. */
  get spare(): number {
    return this.#capacity - this.length;
  }

  truncate(length: number): void {
    for (const { column } of columnsOf(this)) column.fill(0, length, this.length);
    this.length = length;
  }

  valuesAt(position: number): number[] {
    return columnsOf(this).map(({ column }) => column[position]);
  }

  restore(position: number, values: readonly number[]): void {
    for (const [at, { column }] of columnsOf(this).entries()) column[position] = values[at];
  }
}

/** A growing list of positions in another table. */
export class Positions extends Table {
  at = new Uint32Array();

  push(position: number): void {
    const end = this.add();
    this.at[end] = position;
  }

  get all(): Uint32Array {
    return this.at.subarray(0, this.length);
  }
}

/** The first position below `length` that has `reached` the target, or `length`. */
export function bisect(length: number, reached: (position: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
