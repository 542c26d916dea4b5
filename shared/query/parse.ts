import { levelOf } from "../model/level.ts";
import { messageOf } from "../model/limits.ts";
import { type FieldTerm, type Operator, type Query, QueryError, type RegexTerm, type Span } from "./syntax.ts";
import { parseAmount, parseMoment, parseRustLog } from "./values.ts";

const MAX_NESTING = 50;
const MAX_QUERY_LENGTH = 10_000;

/** A name, in quotes if it has odd characters, and its operator. `::` and `://` belong to words: a Rust path, a URL. */
const FIELD_START = /(\.?[\p{L}_@$][\p{L}\p{N}_@$.-]*|"[^"]+")(:?[<>]=?|:(?!:|\/\/))/uy;
const KEYWORD_END = /[\s()]|$/y;
const REGEX = /\/((?:\[(?:[^\]\\]|\\.)*\]|[^/\\[]|\\.)+)\/([ims]*)(?=[\s)]|$)/y;

function check(term: FieldTerm): void {
  const { path, operator, value } = term;
  const fail = (message: string): never => {
    throw new QueryError(message, term);
  };
  if (path === "since" || path === "until") {
    if (operator !== ":" || Number.isNaN(parseMoment(value, 0)))
      fail(`${path}: takes an age such as 5m, or a time such as 2026-02-11T12:00`);
  } else if (path === "rustlog") {
    const filter = parseRustLog(value);
    if ("faulty" in filter) fail(`"${filter.faulty}" is neither a level nor target=level`);
  } else if (path === "level") {
    const isPattern = operator === ":" && (term.regex !== undefined || value.includes("*"));
    if (!isPattern && !levelOf(value)) fail("The levels are trace, debug, info, warn, error and fatal");
  } else if (
    operator !== ":" &&
    Number.isNaN(parseAmount(value)) &&
    (path === "duration" || !/^\d{4}-\d\d/.test(value))
  ) {
    fail(`${operator} compares with a number, such as 50, 2s or 10kb`);
  }
}

class Parser {
  readonly #text: string;
  #at = 0;
  #depth = 0;

  constructor(text: string) {
    this.#text = text;
  }

  parse(): Query {
    const query = this.#alternatives();
    if (this.#at < this.#text.length) throw new QueryError("This ) closes nothing", this.#here());
    return query;
  }

  #alternatives(): Query {
    const parts = [this.#sequence()];
    for (let start = this.#at; this.#keyword("OR"); start = this.#at) {
      const span = { start, end: this.#at };
      parts.push(this.#sequence());
      if (parts.slice(-2).some(isEmpty)) throw new QueryError("OR needs something on both sides", span);
    }
    return parts.length === 1 ? parts[0] : { type: "or", parts };
  }

  #sequence(): Query {
    const parts: Query[] = [];
    while (this.#hasTerm()) {
      const start = this.#at;
      if (this.#keyword("AND")) {
        if (parts.length === 0 || !this.#hasTerm())
          throw new QueryError("AND needs something on both sides", { start, end: start + 3 });
      } else parts.push(this.#term());
    }
    return parts.length === 1 ? parts[0] : { type: "and", parts };
  }

  #hasTerm(): boolean {
    this.#take(/\s*/y);
    return this.#at < this.#text.length && this.#text[this.#at] !== ")" && !this.#isKeyword("OR");
  }

  #term(): Query {
    const opening = this.#here();
    if (++this.#depth > MAX_NESTING) throw new QueryError(`A query can nest ${MAX_NESTING} deep`, opening);
    let term: Query;
    if (this.#take(/-(?=[^\s)-])/y) || this.#keyword("NOT")) {
      if (!this.#hasTerm())
        throw new QueryError("NOT needs something after it", { ...opening, end: opening.start + 3 });
      term = { type: "not", part: this.#term() };
    } else if (this.#take(/\(/y)) {
      term = this.#alternatives();
      if (!this.#take(/\)/y)) throw new QueryError("This ( is never closed", opening);
      if (isEmpty(term)) throw new QueryError("These brackets are empty", { ...opening, end: this.#at });
    } else term = this.#regex() ?? this.#field() ?? { type: "text", text: this.#quoted() ?? this.#word() };
    this.#depth--;
    return term;
  }

  #field(): FieldTerm | undefined {
    const start = this.#at;
    const match = this.#take(FIELD_START);
    if (!match) return undefined;
    const regex = match[2] === ":" ? this.#regex() : undefined;
    const quoted = regex ? undefined : this.#quoted();
    const value = regex?.source ?? quoted ?? this.#word();
    const span = { start, end: this.#at };
    if (value === "" && quoted === undefined)
      throw new QueryError(`${match[0]} needs a value. To find it as text, put it in quotes`, span);
    const operator = match[2].replace(/^:(?=.)/, "") as Operator;
    const term: FieldTerm = {
      type: "field",
      path: match[1].replace(/^"(.*)"$/s, "$1"),
      operator,
      value,
      isQuoted: quoted !== undefined,
      regex,
      ...span,
    };
    check(term);
    return term;
  }

  #regex(): RegexTerm | undefined {
    const start = this.#at;
    const match = this.#take(REGEX);
    if (!match) return undefined;
    // A record may have many lines, and ^ and $ mean those of any.
    const term: RegexTerm = { type: "regex", source: match[1], flags: [...new Set(`${match[2]}m`)].join("") };
    try {
      new RegExp(term.source, term.flags);
    } catch (error) {
      throw new QueryError(`This pattern is faulty: ${messageOf(error).split(": ").at(-1)?.toLowerCase()}`, {
        start,
        end: this.#at,
      });
    }
    return term;
  }

  #quoted(): string | undefined {
    if (this.#text[this.#at] !== '"') return undefined;
    const match = this.#take(/"((?:[^"\\]|\\[\s\S])*)"/y);
    if (!match) throw new QueryError("This quote is never closed", { start: this.#at, end: this.#text.length });
    return match[1].replace(/\\(["\\])/g, "$1");
  }

  /** Brackets that open within a word close within it: `Some("id")`. */
  #word(): string {
    const start = this.#at;
    for (let open = 0; this.#at < this.#text.length && !/\s/.test(this.#text[this.#at]); this.#at++) {
      if (this.#text[this.#at] === "(") open++;
      else if (this.#text[this.#at] === ")" && open-- === 0) break;
    }
    return this.#text.slice(start, this.#at);
  }

  #isKeyword(word: string): boolean {
    KEYWORD_END.lastIndex = this.#at + word.length;
    return this.#text.startsWith(word, this.#at) && KEYWORD_END.test(this.#text);
  }

  #keyword(word: string): boolean {
    const isThere = this.#isKeyword(word);
    if (isThere) this.#at += word.length;
    return isThere;
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #here(): Span {
    return { start: this.#at, end: this.#at + 1 };
  }
}

export function isEmpty(query: Query): boolean {
  return query.type === "and" && query.parts.length === 0;
}

/** Throws a `QueryError` that points at the mistake. */
export function parseQuery(text: string): Query {
  if (text.length > MAX_QUERY_LENGTH) {
    throw new QueryError(`A query can be ${MAX_QUERY_LENGTH} characters long`, {
      start: MAX_QUERY_LENGTH,
      end: text.length,
    });
  }
  return new Parser(text).parse();
}
