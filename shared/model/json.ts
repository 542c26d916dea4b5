import { InputError, MAX_JSON_DEPTH } from "./limits.ts";
/** Integers too large for a double are bigints, so that long ids stay exact. */
export type Json = null | boolean | number | bigint | string | Json[] | Fields;

/** A record, fully parsed. */
export interface Fields {
  [key: string]: Json | undefined;
}

type Value = Json | undefined;

// Source access for revivers and raw JSON are in every runtime we support, but not yet in TypeScript's library.
const ExactJson = JSON as unknown as {
  parse(text: string, revive: (key: string, value: Json, context: { source: string }) => Json): Json;
  rawJSON(text: string): unknown;
};

const LONG_INTEGER = /[:,[]\s*-?\d{16}/;

const NON_FINITE = /[:,[]\s*(?:NaN|-?Infinity)\s*[,\]}]/;

/** Python's `NaN` and `Infinity` become strings, which every reader of an export can take. */
function withNonFiniteQuoted(text: string): string {
  let isInString = false;
  return text.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || token.length < 3 ? token : `"${token}"`;
  });
}

function isTooDeep(value: Value, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (depth > MAX_JSON_DEPTH) return true;
  if (Array.isArray(value)) return value.some((item) => isTooDeep(item, depth + 1));
  for (const key in value) if (isTooDeep(value[key], depth + 1)) return true;
  return false;
}

/** It refuses what is nested past the limit, so all that walks a value may recurse. */
export function parseJson(text: string): Json {
  const value = parseLeniently(text);
  if (text.length > MAX_JSON_DEPTH * 2 && isTooDeep(value, 0))
    throw new InputError(`it is nested deeper than the limit of ${MAX_JSON_DEPTH}`);
  return value;
}

function parseLeniently(text: string): Json {
  try {
    return parseExactly(text);
  } catch (error) {
    if (!NON_FINITE.test(text)) throw error;
    return parseExactly(withNonFiniteQuoted(text));
  }
}

function parseExactly(text: string): Json {
  // A reviver makes parsing several times slower, so only text that may need one gets it.
  if (!LONG_INTEGER.test(text)) return JSON.parse(text);
  return ExactJson.parse(text, (_key, value, { source }) => (typeof value === "number" ? parseNumber(source) : value));
}

export function tryParseJson(text: string): Value {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function parseNumber(text: string): number | bigint {
  return /^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text)) ? BigInt(text) : Number(text);
}

export function printJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, undefined, indent);
  } catch {
    // It holds a bigint. A replacer makes printing several times slower, so only such a value gets one.
    return JSON.stringify(
      value,
      (_key, item) => (typeof item === "bigint" ? ExactJson.rawJSON(`${item}`) : item),
      indent,
    );
  }
}

export function isFields(value: Value): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// Logs can hold any type under any key. These read a value as the type a format expects, without throwing.

export function asFields(value: Value): Fields {
  return isFields(value) ? value : {};
}

export function asList(value: Value): Json[] {
  return Array.isArray(value) ? value : [];
}

export function asNumber(value: Value): number | null {
  return typeof value === "number" ? value : null;
}

/** Like `Number`, which throws on an object that has a key named `toString`. */
export function toNumber(value: Value): number {
  return isFields(value) || Array.isArray(value) ? Number.NaN : Number(value);
}

export function asText(value: Value): string {
  if (value === undefined || value === null) return "";
  return typeof value === "object" ? printJson(value) : String(value);
}

export function omit(fields: Fields, keys: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
}
