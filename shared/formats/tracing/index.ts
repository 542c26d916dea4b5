import { type Section, textSection } from "../../model/detail.ts";
import type { EventIndex } from "../../model/event-index.ts";
import { asText, type Fields, omit } from "../../model/json.ts";
import { Level } from "../../model/level.ts";
import { bad, muted, type Phrase, pairs, phrase, plain } from "../../model/phrase.ts";
import { BySymbol, type SymbolId, type Symbols } from "../../model/symbols.ts";
import { declareFields } from "../../scan/fields.ts";
import type { ByShape, ScannedRecord } from "../../scan/scanned-record.ts";
import type { LogFormat } from "../format.ts";
import { scoreBy } from "../scoring.ts";
import { ENVELOPE, HEADER_FIELDS, type TracingFields } from "./fields.ts";
import { PANIC_GRAMMAR, tracingGrammars } from "./grammars.ts";
import { panic } from "./panic-rule.ts";

/** Milliseconds after a comma, with no zone, are Python's. */
const TEXT_LINE = String.raw`^[ \t]*\d{4}[-/]\d\d[-/]\d\d[T ](?![\d:]{8},\d{3} )[\d:.,]+(?:Z|[+-][\d:]+)? +(?:TRACE|DEBUG|INFO|WARN|ERROR) +\w+(?:\{|:)`;
const JSON_LINE = String.raw`^[ \t]*\{(?=.*"timestamp"\s*:)(?=.*"fields"\s*:\s*\{)(?=.*"target"\s*:)`;
const TRACING_LINE = new RegExp(`${TEXT_LINE}|${JSON_LINE}|^thread '.*' .*panicked at `, "gim");

export function scoreTracing(sample: string): number {
  return scoreBy(sample, TRACING_LINE, 30);
}

const MODULES = new BySymbol((target, symbols) => symbols.idOf(target.slice(target.lastIndexOf(":") + 1) || "event"));

export interface Heading {
  kind: SymbolId;
  level: Level;
  target: SymbolId;
}

/** An event's kind is the module that logged it, unless one is given. */
export function headingOf(F: TracingFields, record: ScannedRecord, symbols: Symbols, kind?: SymbolId): Heading {
  return record.grammar === PANIC_GRAMMAR
    ? { kind: symbols.idOf("panic"), level: Level.Fatal, target: 0 }
    : { kind: kind ?? record.lookUp(F.target, MODULES), level: record.level(F.level), target: record.symbol(F.target) };
}

export function classifyEvent(
  F: TracingFields,
  record: ScannedRecord,
  index: EventIndex,
  { kind, level, target }: Heading,
): void {
  index.classify(record.row, kind, level, record.number(F.time));
  index.events.target[record.row] = target;
}

export function summarizeEvent(fields: Fields, kind: string): Phrase {
  if (kind === "panic") return phrase(bad(fields.message), muted(`at ${asText(fields.location)}`));
  return phrase(plain(fields.message), plain(fields.text), muted(pairs(omit(fields, ENVELOPE))));
}

export function explainEvent(fields: Fields, kind: string): Section[] {
  return [
    ...textSection("Message", kind === "panic" ? fields.message : fields.text, "plain"),
    ...textSection("Error", fields.error, "code"),
    ...textSection("Backtrace", fields.backtrace, "code"),
  ];
}

const F = declareFields(HEADER_FIELDS);
const HEADINGS: ByShape<Heading> = {
  fields: [F.level, F.target],
  derive: (record, symbols) => headingOf(F, record, symbols),
};

/** The output of Rust's tracing-subscriber, from any program. */
export const rustTracing: LogFormat<null> = {
  id: "tracing",
  name: "Rust tracing",
  storage: "log",
  hasTargets: true,
  score: scoreTracing,
  fields: Object.values(F),
  grammars: tracingGrammars(F, []),
  initialState: () => null,
  fold: (_state, record, index) => classifyEvent(F, record, index, record.ofShape(HEADINGS)),
  summarize: summarizeEvent,
  explain: explainEvent,
  rules: [panic],
};
