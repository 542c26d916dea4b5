import { parseQuery } from "./parse.ts";
import { type Query, QueryError, quoteValue } from "./syntax.ts";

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
  const term = value === null ? "" : `${path}:${quoteValue(value)}`;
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
