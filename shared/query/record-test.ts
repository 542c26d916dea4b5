import { asFields, asText, type Fields, isFields, type Json, parseNumber } from "../model/json.ts";
import { asEscape } from "../model/text.ts";
import { findLeaks } from "../secrets/leaks.ts";
import type { FieldTerm, Sought } from "./syntax.ts";
import { compare, parseAmount, parseMoment, wildcardTest } from "./values.ts";

// What a term means for one record. The fast paths elsewhere only find out sooner what these functions would say.

/** A key may hold dots itself, and a list stands for each of its items. */
function collect(value: Json | undefined, path: string, found: Json[]): void {
  if (Array.isArray(value)) {
    const [, position, rest] = /^(\d+)(?:\.(.+))?$/.exec(path) ?? [];
    if (position !== undefined) collect(value[Number(position)], rest ?? "", found);
    else for (const item of value) collect(item, path, found);
  } else if (path === "") {
    if (value !== undefined) found.push(value);
  } else if (isFields(value)) {
    for (let dot = path.indexOf("."); dot >= 0; dot = path.indexOf(".", dot + 1)) {
      if (Object.hasOwn(value, path.slice(0, dot))) collect(value[path.slice(0, dot)], path.slice(dot + 1), found);
    }
    if (Object.hasOwn(value, path)) collect(value[path], "", found);
  }
}

/** The values at a path, which may leave out the key that wraps the record's own fields. */
export function valuesAt(fields: Fields, path: string, payloadKey: string | undefined): Json[] {
  const found: Json[] = [];
  collect(fields, path.replace(/^\./, ""), found);
  if (found.length === 0 && payloadKey) collect(asFields(fields[payloadKey]), path.replace(/^\./, ""), found);
  return found;
}

export function textTestOf({ value, isQuoted, regex }: FieldTerm): (text: string) => boolean {
  if (!regex) return wildcardTest(value, isQuoted);
  const pattern = new RegExp(regex.source, regex.flags);
  return (text) => pattern.test(text);
}

function valueTest(term: FieldTerm): (value: Json) => boolean {
  const { operator, value: wanted } = term;
  const amount = /^-?\d+$/.test(wanted) ? parseNumber(wanted) : parseAmount(wanted);
  const isAmount = !term.regex && !Number.isNaN(amount);
  if (operator === ":") {
    const matchesText = textTestOf(term);
    return (value) =>
      isAmount && typeof value === "number" ? value === amount : matchesText(value === null ? "null" : asText(value));
  }
  if (!isAmount) {
    const moment = parseMoment(wanted, Number.NaN);
    return (value) => {
      const time = typeof value === "string" ? parseMoment(value, Number.NaN) : Number.NaN;
      // Times in different zones do not sort as text.
      return Number.isNaN(time + moment)
        ? typeof value === "string" && compare(value, operator, wanted)
        : compare(time, operator, moment);
    };
  }
  return (value) =>
    typeof value !== "object" &&
    typeof value !== "boolean" &&
    compare(typeof value === "string" ? parseAmount(value) : value, operator, amount);
}

export function fieldsTest(term: FieldTerm, payloadKey: string | undefined): (fields: Fields) => boolean {
  if (term.path === "has") return (fields) => valuesAt(fields, term.value, payloadKey).some((value) => value !== null);
  const matches = valueTest(term);
  return (fields) => valuesAt(fields, term.path, payloadKey).some(matches);
}

/** What JSON writers escape beyond what they must: Go, Gson and .NET, and those that write only ASCII. */
const EXTRA_ESCAPES = [/[<>&]/g, /[<>&=']/g, /[<>&'+`\u0080-\uffff]/g, /[\u0080-\uffff]/g];

/** The ways a text may stand in a log, in lower case: as it is, and as JSON writers escape it. */
export function spellingsOf(text: string): string[] {
  const cases = [text, text.toLowerCase(), text.toUpperCase()].map((cased) => JSON.stringify(cased).slice(1, -1));
  const escaped = EXTRA_ESCAPES.flatMap((pattern) => cases.map((cased) => cased.replace(pattern, asEscape)));
  // PHP writes only ASCII, and escapes slashes too.
  const withSlashes = escaped.slice(-cases.length).map((spelling) => spelling.replaceAll("/", "\\/"));
  return [...new Set([text, cases[0], ...escaped, ...withSlashes].map((spelling) => spelling.toLowerCase()))];
}

/** A record for testing: its text without colour codes, and its fields. Both cost time, so they are asked for. */
interface LazyRecord {
  text(): string;
  fields(): Fields;
}

export function recordTest(term: Sought, payloadKey: string | undefined): (record: LazyRecord) => boolean {
  if (term.type === "leak") {
    return (record) => {
      const text = record.text();
      return term.phrases.some((phrase) => text.includes(phrase)) || findLeaks(text).length > 0;
    };
  }
  if (term.type === "field") {
    const matches = fieldsTest(term, payloadKey);
    return (record) => matches(record.fields());
  }
  if (term.type === "regex") {
    const pattern = new RegExp(term.source, term.flags);
    return (record) => pattern.test(record.text());
  }
  const spellings = spellingsOf(term.text);
  return (record) => {
    const text = record.text().toLowerCase();
    return spellings.some((spelling) => text.includes(spelling));
  };
}
