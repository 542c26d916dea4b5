/**
 * How the scan turns a field into one number.
 * - `symbol`: text that recurs, handed to the fold as a string
 * - `tag`: a symbol with a few dozen values at most, such as a level, which costs next to nothing to read
 * - `hash`: an id that only needs comparing
 * - `flag`: true or false
 * - `time`: ISO 8601, or a count of seconds to nanoseconds since 1970
 * - `choice`: which of the declared phrases the text begins with
 */
export type FieldType = "symbol" | "tag" | "hash" | "number" | "flag" | "time" | "choice";

export interface FieldSpec {
  type: FieldType;
  /** Dotted paths into the record. Several are for keys that never stand in one record together. */
  paths: readonly string[];
  choices?: readonly string[];
  /** Of a repeated key, keep the first value rather than the last. */
  keepsFirst?: boolean;
}

export interface Field extends FieldSpec {
  slot: number;
}

export const MAX_FIELDS = 30;

export function field(type: FieldType, ...paths: string[]): FieldSpec {
  return { type, paths };
}

export function declareFields<Name extends string>(specs: Record<Name, FieldSpec>): Record<Name, Field> {
  const entries = Object.entries<FieldSpec>(specs);
  if (entries.length > MAX_FIELDS) throw new Error(`A format can declare ${MAX_FIELDS} fields at most`);
  const declared = entries.map(([name, { type, paths, choices = [], keepsFirst = false }], slot) => [
    name,
    { slot, type, paths, choices, keepsFirst },
  ]);
  return Object.fromEntries(declared);
}

export function fieldsByPath(fields: readonly Field[]): Map<string, Field> {
  return new Map(fields.flatMap((declared) => declared.paths.map((path) => [path, declared])));
}
