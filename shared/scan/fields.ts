/**
 * How the scan turns a field into one number.
 * - `symbol`: text that recurs, handed to the fold as a string
 * - `tag`: a symbol with a few dozen values at most, such as a level, which costs next to nothing to read
 * - `hash`: an id that only needs comparing
 * - `flag`: true or false
 * - `time`: ISO 8601, or a count of seconds to nanoseconds since 1970
 * - `clock`: a time of day, as milliseconds since midnight
 * - `choice`: which of the declared phrases the text begins with
 * - `derived`: whatever the format works out from the text, which costs decoding it
 */
export type FieldType = "symbol" | "tag" | "hash" | "number" | "flag" | "time" | "clock" | "choice" | "derived";

export interface FieldSpec {
  type: FieldType;
  /**
   * Dotted paths into the record. Several are for keys that never stand in one record together. One `*` stands for
   * each item of a list, and the fold reads such a field through `ScannedRecord.item`.
   */
  paths: readonly string[];
  choices?: readonly string[];
  derive?(text: string): number;
  /** For a long text: its value, if its first few characters settle that. The rest is then not decoded. */
  glance?(opening: string): number | undefined;
  /** Of a repeated key, keep the first value rather than the last. */
  keepsFirst?: boolean;
}

export interface Field extends FieldSpec {
  slot: number;
}

export const MAX_FIELDS = 36;

export function field(type: FieldType, ...paths: string[]): FieldSpec {
  return { type, paths };
}

export function derived(derive: (text: string) => number, ...paths: string[]): FieldSpec {
  return { type: "derived", paths, derive };
}

export function declareFields<Name extends string>(specs: Record<Name, FieldSpec>): Record<Name, Field> {
  const entries = Object.entries<FieldSpec>(specs);
  if (entries.length > MAX_FIELDS) throw new Error(`A format can declare ${MAX_FIELDS} fields at most`);
  const declared = entries.map(([name, { type, paths, choices = [], derive, glance, keepsFirst = false }], slot) => [
    name,
    { slot, type, paths, choices, derive, glance, keepsFirst },
  ]);
  return Object.fromEntries(declared);
}

export function fieldsByPath(fields: readonly Field[]): Map<string, Field> {
  return new Map(fields.flatMap((declared) => declared.paths.map((path) => [path, declared])));
}
