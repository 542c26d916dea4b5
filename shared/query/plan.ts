import type { Format } from "../formats/format.ts";
import type { EventIndex } from "../model/event-index.ts";
import type { Fields } from "../model/json.ts";
import { levelOf } from "../model/level.ts";
import { STATUS_NAMES, StepFlag, StepKind } from "../model/step.ts";
import type { Row } from "../model/tables.ts";
import { fieldsTest, textTestOf } from "./record-test.ts";
import type { FieldTerm, Logic, Query, Term } from "./syntax.ts";
import { compare, parseAmount, parseMoment, parseRustLog } from "./values.ts";

/** Clears the entries of `mask`, which stands for the rows from `first` on, whose events do not match. */
export type Sieve = (mask: Uint8Array, first: Row) => void;

/** A term is answered from the columns where they hold the answer, and else from the records' text. */
export type Check = { type: "columns"; sieve: Sieve } | { type: "records"; term: Term };
export type Plan = Logic<Check>;

export interface QueryTarget {
  format: Format;
  index: EventIndex;
  /** Unmasked: queries match the original text. */
  fields(row: Row): Fields;
}

const UNDECIDED = 0;
const YES = 1;
const NO = 2;

/** For a column of few distinct values: decides each once, at the first row that has it. */
function byValue(
  column: () => Uint8Array | Uint32Array,
  size: () => number,
  decide: (value: number, row: Row) => boolean,
): Check {
  let verdicts = new Uint8Array();
  const sieve: Sieve = (mask, first) => {
    if (verdicts.length < size()) verdicts = new Uint8Array(size() * 2);
    const values = column();
    const known = verdicts;
    for (let at = 0; at < mask.length; at++) {
      const value = values[first + at];
      if (known[value] === UNDECIDED) known[value] = decide(value, first + at) ? YES : NO;
      mask[at] &= known[value];
    }
  };
  return { type: "columns", sieve };
}

function byRange(
  column: () => Float32Array | Float64Array | Uint32Array,
  { operator }: Pick<FieldTerm, "operator">,
  limit: number,
): Check {
  const [isBelow, isAt, isAbove] = [-1, 0, 1].map((side) => Number(compare(side, operator, 0)));
  const sieve: Sieve = (mask, first) => {
    const values = column();
    for (let at = 0; at < mask.length; at++) {
      const value = values[first + at];
      mask[at] &= value < limit ? isBelow : value > limit ? isAbove : value === limit ? isAt : 0;
    }
  };
  return { type: "columns", sieve };
}

/** The start of a long id is enough to name it. A name such as `dev` must be whole. */
function asIdPrefix(term: FieldTerm): FieldTerm {
  return !term.isQuoted && !term.regex && /^[\da-f]{6}[\da-f-]*$/i.test(term.value)
    ? { ...term, value: `${term.value}*` }
    : term;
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
    return byValue(
      column,
      () => texts.length,
      (symbol, row) => decide(texts[symbol], row),
    );
  }

  #builtIn(term: FieldTerm): Plan | undefined {
    const { events } = this.#index;
    const { path, operator, value } = term;
    const isPlain = operator === ":" && !term.regex;
    if (path === "since" || path === "until")
      return byRange(() => events.time, { operator: path === "since" ? ">=" : "<=" }, parseMoment(value, this.#now));
    if (path === "line" && !Number.isNaN(parseAmount(value)))
      return byRange(() => events.line, term, parseAmount(value));
    if (path === "level" && levelOf(value))
      return byValue(
        () => events.level,
        () => 256,
        (level) => level > 0 && compare(level, operator, levelOf(value)),
      );
    if (path === "rustlog") return this.#rustLog(value);
    if (path === "target" && isPlain && this.#target.format.hasTargets)
      return this.#bySymbol(() => events.target, textTestOf(term));
    if (path !== "kind" || !isPlain) return undefined;
    // Kinds have blanks, which `tool-call` and `tool_call` spare the user quoting.
    const matches = textTestOf({ ...term, value: value.replace(/[_-]/g, " ") });
    const byKind = this.#bySymbol(
      () => events.kind,
      (kind) => matches(kind.replace(/[_-]/g, " ")),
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
    const { events, steps } = this.#index;
    const { conversations, requestIdFields } = this.#target.format;
    const { path, value } = term;
    if (!conversations) return undefined;
    if (path === "duration" && !Number.isNaN(parseAmount(value)))
      return byRange(() => events.durationMs, term, Math.fround(parseAmount(value)));
    if (term.operator !== ":") return undefined;
    const status = (STATUS_NAMES as string[]).indexOf(value.toLowerCase());
    if (path === "status" && status > 0)
      return byValue(
        () => events.status,
        () => 256,
        (candidate) => candidate === status,
      );
    if (path === "request" && requestIdFields) {
      return {
        type: "or",
        parts: requestIdFields.map((idField) => ({ type: "records", term: { ...asIdPrefix(term), path: idField } })),
      };
    }
    if (path === "conversation" || path === "session")
      return this.#byStepName(asIdPrefix(term), (step) => steps.name[steps.conversation[step]]);
    const isCall = (step: number): boolean =>
      steps.kind[step] === StepKind.Tool || (steps.flags[step] & StepFlag.ToolCall) !== 0;
    return path === "tool" ? this.#byStepName(term, (step) => (isCall(step) ? steps.name[step] : 0)) : undefined;
  }

  #byStepName(term: FieldTerm, nameOf: (step: number) => number): Check {
    const { events, steps, symbols } = this.#index;
    const matchesText = textTestOf(term);
    const verdicts = new Map<number, boolean>([[0, false]]);
    let lastName = 0;
    let lastVerdict = false;
    const matches = (step: number): boolean => {
      const name = nameOf(step);
      if (name === lastName) return lastVerdict;
      lastName = name;
      lastVerdict = verdicts.get(name) ?? matchesText(symbols.texts[name]);
      verdicts.set(name, lastVerdict);
      return lastVerdict;
    };
    // A stored message holds many steps, and matches if any of them does.
    const holders = new Set<Row>();
    if (this.#target.format.storage === "database") {
      for (let step = 1; step < steps.length; step++)
        if (steps.kind[step] !== StepKind.Conversation && matches(step)) holders.add(steps.firstRow[step]);
    }
    const sieve: Sieve = (mask, first) => {
      const stepOf = events.step;
      for (let at = 0; at < mask.length; at++) {
        if (mask[at] === 1 && !matches(stepOf[first + at]) && !(holders.size > 0 && holders.has(first + at)))
          mask[at] = 0;
      }
    };
    return { type: "columns", sieve };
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
