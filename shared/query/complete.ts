import { LEVEL_NAMES } from "../model/level.ts";
import { STATUS_NAMES } from "../model/step.ts";
import type { FieldStats } from "../protocol.ts";
import { HIDDEN } from "../secrets/mask.ts";
import { quotePath, quoteValue } from "./syntax.ts";

interface Completion {
  label: string;
  /** What it is, or how many of the sampled events have it. */
  hint: string | number;
  /** The whole query once it is taken, and where the caret then stands. */
  text: string;
  caret: number;
}

const MAX_COMPLETIONS = 10;

const BUILT_IN: [start: string, hint: string][] = [
  ["level:", "error, or level>=warn"],
  ["duration>", "2s, 500ms"],
  ["since:", "5m, or a time"],
  ["until:", "5m, or a time"],
  ["has:", "a field is present"],
  ["line:", "42, or line>100"],
  ["rustlog:", '"info,my_crate=trace"'],
  ["request:", "a request's id"],
];

const FIXED_VALUES: Record<string, readonly string[]> = {
  level: LEVEL_NAMES,
  status: STATUS_NAMES.slice(1),
  since: ["5m", "1h", "1d"],
  until: ["5m", "1h", "1d"],
};

/** The term that the caret is at the end of: a name, and perhaps an operator and part of a value. */
const TERM_SO_FAR = /(?:^|[\s(])-?(\.?[\p{L}\p{N}_@$][\p{L}\p{N}_@$.-]*)(?:(:|[<>]=?)("[^"]*|[^\s"()]*))?$/u;

/** Those that begin with what was typed, then those that hold it. */
function ranked<Item extends [string, unknown]>(items: Item[], typed: string): Item[] {
  const place = ([text]: Item): number => text.toLowerCase().indexOf(typed.toLowerCase());
  const distinct = [...new Map(items.toReversed().map((item) => [item[0], item])).values()].sort(
    (a, b) => items.indexOf(a) - items.indexOf(b),
  );
  return distinct
    .filter((item) => place(item) >= 0 && item[0] !== typed)
    .sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)))
    .slice(0, MAX_COMPLETIONS);
}

export function completionsAt(text: string, caret: number, fields: FieldStats["fields"]): Completion[] {
  const [, name, operator, value = ""] = TERM_SO_FAR.exec(text.slice(0, caret)) ?? [];
  const isInPhrase = (text.slice(0, caret - value.length).match(/"/g)?.length ?? 0) % 2 === 1;
  if (name === undefined || isInPhrase || /^[^\s)]/.test(text.slice(caret))) return [];
  const replacing = (typed: string, insertion: string, label: string, hint: string | number): Completion => {
    const head = text.slice(0, caret - typed.length) + insertion;
    return { label, hint, text: head + text.slice(caret), caret: head.length };
  };
  if (operator === undefined) {
    const names = [
      ...BUILT_IN,
      ...fields.map(({ path, events }): [string, string | number] => [`${quotePath(path)}:`, events]),
    ];
    return ranked(names, name).map(([start, hint]) => replacing(name, start, start, hint));
  }
  const seen =
    name === "has"
      ? fields.map(({ path, events }): [string, number] => [path, events])
      : (fields.find(({ path }) => path === name || name.endsWith(`.${path}`))?.values ?? []);
  const fixed = (Object.hasOwn(FIXED_VALUES, name) ? FIXED_VALUES[name] : []).map(
    (known): [string, string | number] => [known, ""],
  );
  const values = ranked([...seen.filter(([known]) => !known.includes(HIDDEN)), ...fixed], value.replace(/^"/, ""));
  return values.map(([known, hint]) => replacing(value, `${quoteValue(known)} `, known, hint));
}
