import type { Format } from "../formats/format.ts";
import type { EventIndex } from "../model/event-index.ts";
import type { Fields } from "../model/json.ts";
import { LEVEL_NAMES, levelOf } from "../model/level.ts";
import { STATUS_NAMES } from "../model/step.ts";
import type { Row } from "../model/tables.ts";
import { isCall } from "../model/totals.ts";
import { fieldsTest, textTestOf } from "./record-test.ts";
import {
  type Amounts,
  callNames,
  conversationNames,
  linesFrom,
  type Mask,
  sieveBytes,
  sieveIds,
  sieveRange,
  UNDECIDED,
} from "./sieves.ts";
import { BUILT_IN_FIELDS, type FieldTerm, type Logic, type Operator, type Query, type Term } from "./syntax.ts";
import { compare, parseAmount, parseMoment, parseRustLog } from "./values.ts";

/** Clears the entries of `mask`, which stands for the rows from `first` on, whose events do not match. */
type Sieve = (mask: Mask, first: Row) => void;

/** A term is answered from the columns where they hold the answer, and else from the records' text. */
export type Check = { type: "columns"; sieve: Sieve } | { type: "records"; term: Term };
export type Plan = Logic<Check>;

interface QueryTarget {
  format: Format;
  index: EventIndex;
  /** Unmasked: queries match the original text. */
  fields(row: Row): Fields;
}

function byByte(column: () => Uint8Array, decide: (value: number) => boolean): Check {
  const verdicts = Uint8Array.from({ length: 256 }, (_, value) => Number(decide(value)));
  return { type: "columns", sieve: (mask, first) => sieveBytes(mask, first, column(), verdicts) };
}

/** By the name of a byte's value. The first value stands for none. */
function byName(column: () => Uint8Array, names: readonly string[], term: FieldTerm): Check {
  const matches = textTestOf(term);
  return byByte(column, (value) => value > 0 && value < names.length && matches(names[value]));
}

/** A regex is tried on kinds with no time limit, so it is given too little text to take long. */
const MAX_NAME_FOR_REGEX = 24;

type Decide = (id: number, at: number) => boolean;

/** Sieves by a column of ids, of which there are `count`, and keeps its verdicts from one call to the next. */
function idSieve(): (mask: Mask, column: Uint32Array, count: number, decide: Decide) => void {
  let verdicts = new Uint8Array();
  return (mask, column, count, decide) => {
    if (verdicts.length < count) verdicts = new Uint8Array(count * 2).fill(UNDECIDED);
    sieveIds(mask, column, verdicts, decide);
  };
}

function byRange(from: (first: Row, count: number) => Amounts, operator: Operator, limit: number): Check {
  // The smallest step that a double of this size can take.
  const step = operator.length === 1 && operator !== ":" ? Math.abs(limit) * Number.EPSILON || Number.MIN_VALUE : 0;
  const low = operator.startsWith("<") ? Number.NEGATIVE_INFINITY : limit + step;
  const high = operator.startsWith(">") ? Number.POSITIVE_INFINITY : limit - step;
  return { type: "columns", sieve: (mask, first) => sieveRange(mask, from(first, mask.length), low, high) };
}

/** The start of a long id is enough to name it. A name such as `dev` must be whole. */
function asIdPrefix(term: FieldTerm): FieldTerm {
  return !term.isQuoted && !term.regex && /^[\da-f]{6}[\da-f-]*$/i.test(term.value)
    ? { ...term, value: `${term.value}*` }
    : term;
}

function byAnyId(term: FieldTerm, paths: readonly string[]): Plan {
  const inAny: Plan = {
    type: "or",
    parts: paths.map((path) => ({ type: "records", term: { ...asIdPrefix(term), path } })),
  };
  if (term.regex || !/^[\w-]{6,}$/.test(term.value)) return inAny;
  // One search for the id's text spares each path a pass over the whole source.
  return { type: "and", parts: [{ type: "records", term: { type: "text", text: term.value } }, inAny] };
}

class Planner {
  readonly #target: QueryTarget;
  readonly #index: EventIndex;
  readonly #now: number;

  constructor(target: QueryTarget, now: number) {
    this.#target = target;
    this.#index = target.index;
    this.#now = now;
  }

  plan(query: Query): Plan {
    switch (query.type) {
      case "and":
      case "or":
        return {
          type: query.type,
          parts: query.parts
            .map((part) => this.plan(part))
            .sort((a, b) => Number(readsRecords(a)) - Number(readsRecords(b))),
        };
      case "not":
        return { type: "not", part: this.plan(query.part) };
      case "field":
        return (
          this.#presence(query) ??
          this.#builtIn(query) ??
          this.#aboutSteps(query) ??
          this.#fieldOfKind(query) ?? { type: "records", term: query }
        );
      default:
        return { type: "records", term: query };
    }
  }

  #bySymbol(column: () => Uint32Array, decide: (text: string, row: Row) => boolean): Check {
    const { texts } = this.#index.symbols;
    const byId = idSieve();
    const sieve: Sieve = (mask, first) =>
      byId(mask, column().subarray(first), texts.length, (symbol, at) => decide(texts[symbol], first + at));
    return { type: "columns", sieve };
  }

  /** `has:` asks after a built-in field as a query that any value of it matches. */
  #presence(term: FieldTerm): Plan | undefined {
    if (term.path !== "has" || !BUILT_IN_FIELDS.includes(term.value)) return undefined;
    const any: FieldTerm =
      term.value === "duration" || term.value === "line"
        ? { ...term, path: term.value, operator: ">=", value: "0" }
        : { ...term, path: term.value, value: "*", isQuoted: false };
    return /^(?:since|until|rustlog|has)$/.test(term.value) ? undefined : (this.#builtIn(any) ?? this.#aboutSteps(any));
  }

  #builtIn(term: FieldTerm): Plan | undefined {
    const { events } = this.#index;
    const { path, operator, value } = term;
    const isPlain = operator === ":";
    if (path === "since" || path === "until")
      return byRange(
        (first) => events.time.subarray(first),
        path === "since" ? ">=" : "<=",
        parseMoment(value, this.#now),
      );
    if (path === "line" && !Number.isNaN(parseAmount(value)))
      return byRange((first, count) => linesFrom(events, first, count), operator, parseAmount(value));
    if (path === "level" && levelOf(value))
      return byByte(
        () => events.level,
        (level) => level > 0 && compare(level, operator, levelOf(value)),
      );
    if (path === "level") return byName(() => events.level, ["", ...LEVEL_NAMES], term);
    if (path === "rustlog") return this.#rustLog(value);
    if (path === "target" && isPlain && !term.regex && this.#target.format.hasTargets)
      return this.#bySymbol(() => events.target, textTestOf(term));
    if (path !== "kind" || !isPlain) return undefined;
    // Kinds have blanks, which `tool-call` and `tool_call` spare the user quoting.
    const matches = textTestOf({ ...term, value: value.replace(/[_-]/g, " ") });
    const byKind = this.#bySymbol(
      () => events.kind,
      (kind) => matches(kind.replace(/[_-]/g, " ").slice(0, term.regex && MAX_NAME_FOR_REGEX)),
    );
    return this.#target.format.fieldsOfKind ? byKind : { type: "or", parts: [byKind, { type: "records", term }] };
  }

  #rustLog(value: string): Check {
    const { events, symbols } = this.#index;
    const filter = parseRustLog(value);
    const leastLevels: number[] = [];
    const sieve: Sieve = (mask, first) => {
      for (let at = 0; at < mask.length && !("faulty" in filter); at++) {
        const target = events.target[first + at];
        leastLevels[target] ??= filter(symbols.texts[target]);
        // No filter holds back a panic.
        if (events.level[first + at] < Math.min(leastLevels[target], levelOf("fatal"))) mask[at] = 0;
      }
    };
    return { type: "columns", sieve };
  }

  /** In a format with no conversations, these names are ordinary fields. */
  #aboutSteps(term: FieldTerm): Plan | undefined {
    const { events } = this.#index;
    const { requestIdFields = [], groupsByRequestId } = this.#target.format;
    const conversations = groupsByRequestId ? undefined : this.#target.format.conversations;
    const { path, value } = term;
    // The records are asked rather than the steps, which a long log has only for its beginning.
    if (groupsByRequestId && term.operator === ":" && /^(?:conversation|session|request)$/.test(path))
      return byAnyId(term, [...requestIdFields, path]);
    if (path === "duration" && !Number.isNaN(parseAmount(value))) {
      const byColumn = byRange(
        (first) => events.durationMs.subarray(first),
        term.operator,
        Math.fround(parseAmount(value)),
      );
      return conversations ? byColumn : { type: "or", parts: [byColumn, { type: "records", term }] };
    }
    if (!conversations || term.operator !== ":") return undefined;
    if (path === "status" && STATUS_NAMES.slice(1).some(textTestOf(term)))
      return byName(() => events.status, STATUS_NAMES, term);
    if (path === "request" && requestIdFields.length > 0) return byAnyId(term, requestIdFields);
    if (path === "conversation" || path === "session")
      return this.#byStepName(asIdPrefix(term), (stepOfRow) => conversationNames(stepOfRow, this.#index.steps));
    return path === "tool" ? this.#tool(term) : undefined;
  }

  #byStepName(term: FieldTerm, named: (stepOfRow: Uint32Array) => Uint32Array): Check {
    const { events, symbols } = this.#index;
    const matches = textTestOf(term);
    const byId = idSieve();
    const sieve: Sieve = (mask, first) => {
      const names = named(events.step.subarray(first, first + mask.length));
      byId(mask, names, symbols.texts.length, (name) => name !== 0 && matches(symbols.texts[name]));
    };
    return { type: "columns", sieve };
  }

  #tool(term: FieldTerm): Plan {
    const { events, steps, symbols, revisions } = this.#index;
    if (!this.#target.format.hasManyCallsInRecord)
      return this.#byStepName(term, (stepOfRow) => callNames(stepOfRow, steps));
    const matches = textTestOf(term);
    const verdicts: boolean[] = [];
    let holds = new Uint8Array();
    let revised = 0;
    // Such a record matches if any of its calls does.
    const rowsWithTool = (): Uint8Array => {
      if (holds.length === events.length && revisions.length === revised) return holds;
      revised = revisions.length;
      holds = new Uint8Array(events.length);
      const isThatTool = new Uint8Array(steps.length);
      for (let step = 1; step < steps.length; step++) {
        verdicts[steps.name[step]] ??= matches(symbols.texts[steps.name[step]]);
        if (!isCall(steps, step) || !verdicts[steps.name[step]]) continue;
        isThatTool[step] = holds[steps.firstRow[step]] = holds[steps.lastRow[step]] = 1;
      }
      for (let row = 0; row < events.length; row++) holds[row] |= isThatTool[events.step[row]];
      return holds;
    };
    return byByte(rowsWithTool, Boolean);
  }

  #fieldOfKind(term: FieldTerm): Check | undefined {
    const { format, index } = this.#target;
    if (term.regex || !format.fieldsOfKind?.includes(term.path)) return undefined;
    const matches = fieldsTest(term, undefined);
    return this.#bySymbol(
      () => index.events.kind,
      (_kind, row) => matches(this.#target.fields(row)),
    );
  }
}

export function readsRecords(plan: Plan): boolean {
  if (plan.type === "not") return readsRecords(plan.part);
  return "parts" in plan ? plan.parts.some(readsRecords) : plan.type === "records";
}

/** `now` is what ages such as `since:5m` count back from. */
export function planQuery(query: Query, target: QueryTarget, now: number): Plan {
  return new Planner(target, now).plan(query);
}
