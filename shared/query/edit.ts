import { parseQuery } from "./parse.ts";
import { BUILT_IN_FIELDS, type Query, QueryError, quoted, quotePath, quoteValue } from "./syntax.ts";

function tryParse(text: string): Query | undefined {
  try {
    return parseQuery(text);
  } catch {
    return undefined;
  }
}

/** The query with one more term that must hold. */
export function andTerm(text: string, term: string): string {
  return `${tryParse(text)?.type === "or" ? `(${text})` : text.trim()} ${term}`.trim();
}

/** The query with this value for a field in place of any it had. Null leaves the field open. */
export function withTerm(text: string, path: string, value: string | null): string {
  const query = tryParse(text);
  const terms = query?.type === "and" ? query.parts : query ? [query] : [];
  const old = terms.find((term) => term.type === "field" && term.path === path && term.operator === ":");
  const term = value === null ? "" : fieldTerm(path, value);
  if (old?.type !== "field") return andTerm(text, term);
  const edited = `${text.slice(0, old.start).trim()} ${term} ${text.slice(old.end).trim()}`
    .replace(/ {2}(?=(?:[^"]*"[^"]*")*[^"]*$)/, " ")
    .trim();
  // Taking a term out may leave an AND or brackets with nothing in them.
  return tryParse(edited) ? edited : term;
}

export function mistakeIn(text: string): QueryError | undefined {
  try {
    parseQuery(text);
    return undefined;
  } catch (error) {
    if (error instanceof QueryError) return error;
    throw error;
  }
}

/** How a query names a record's field: without the key that wraps the payload, and with a dot if a built-in has its name. */
export function queryPath(keys: readonly string[], payloadKey: string | null | undefined): string {
  const path = (keys.length > 1 && keys[0] === payloadKey ? keys.slice(1) : keys).join(".");
  return BUILT_IN_FIELDS.includes(path) && path !== "target" ? `.${path}` : path;
}

export function fieldTerm(path: string, value: string, isExcluded = false): string {
  // The query bar holds one line, and only a regex can spell a line break.
  const asRegex = (): string =>
    `/^${value
      .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
      .replaceAll("\n", "\\n")
      .replaceAll("\r", "\\r")}$/`;
  return `${isExcluded ? "-" : ""}${quotePath(path)}:${/[\r\n]/.test(value) ? asRegex() : quoteValue(value)}`;
}

/** What is typed into a find field, as a query: a /regex/, or else that very text. */
export function findQuery(text: string): string {
  const isRegex = tryParse(text)?.type === "regex" || (/^\/.+\/[ims]*$/.test(text) && mistakeIn(text) !== undefined);
  return isRegex ? text : quoted(text);
}
