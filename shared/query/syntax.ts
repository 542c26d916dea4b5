import { InputError } from "../model/limits.ts";

export type Operator = ":" | "<" | "<=" | ">" | ">=";

/** Where a part stands in the query's text. */
export interface Span {
  start: number;
  end: number;
}

export interface TextTerm {
  type: "text";
  text: string;
}

export interface RegexTerm {
  type: "regex";
  source: string;
  flags: string;
}

export interface FieldTerm extends Span {
  type: "field";
  /** A built-in name or a dotted path. A leading dot asks for the record's own field. */
  path: string;
  operator: Operator;
  value: string;
  /** A quoted value has no wildcards. */
  isQuoted: boolean;
  regex?: RegexTerm;
}

export type Term = TextTerm | RegexTerm | FieldTerm;

/** What a record can be tested for: a term of a query, or a secret in the clear, and with it any of some exact phrases. */
export type Sought = Term | { type: "leak"; phrases: string[] };

/** A tree of terms. An `and` of nothing matches every event. */
export type Logic<Leaf> = Leaf | { type: "and" | "or"; parts: Logic<Leaf>[] } | { type: "not"; part: Logic<Leaf> };
export type Query = Logic<Term>;

export class QueryError extends InputError {
  readonly span: Span;

  constructor(message: string, { start, end }: Span) {
    super(message);
    this.span = { start, end };
  }
}

export const BUILT_IN_FIELDS = [
  "level",
  "kind",
  "tool",
  "status",
  "duration",
  "line",
  "target",
  "conversation",
  "session",
  "request",
  "since",
  "until",
  "has",
  "rustlog",
];

export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

/** A value as it must be typed to mean itself. */
export function quoteValue(value: string): string {
  return /^[^\s"()*/<>=:][^\s"()*]*$/.test(value) ? value : quoted(value);
}

export function quotePath(path: string): string {
  return /^\.?[\p{L}_@$][\p{L}\p{N}_@$.-]*$/u.test(path) ? path : `"${path}"`;
}
