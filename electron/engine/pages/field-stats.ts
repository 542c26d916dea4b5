import { asText, type Fields, isFields, type Json } from "../../../shared/model/json.ts";
import { levelName } from "../../../shared/model/level.ts";
import { STATUS_NAMES } from "../../../shared/model/step.ts";
import type { Row } from "../../../shared/model/tables.ts";
import { isCall } from "../../../shared/model/totals.ts";
import type { Work } from "../../../shared/model/work.ts";
import type { FieldStats } from "../../../shared/protocol.ts";
import { queryPath } from "../../../shared/query/edit.ts";
import { kindOf } from "./events.ts";
import type { Reader } from "./reader.ts";

/** Up to this many events are all read. Of more, this many are, spread evenly. */
const MAX_SAMPLE = 3000;
/** Records may be huge, and then fewer must do. */
const TIME_LIMIT_MS = 250;
const MAX_FIELDS = 400;
const MAX_VALUES = 50;
const MAX_VALUE_LENGTH = 120;
const MAX_PATH_LENGTH = 300;
const MAX_DEPTH = 5;
/** Stepping by the golden ratio spreads a sample evenly at any size, and never falls in step with a log's own rhythm. */
const GOLDEN_RATIO = 0.618_033_988_749_895;

function* leavesOf(value: Json | undefined, path: string[]): Generator<[path: string[], value: Json]> {
  if (value === undefined || path.length > MAX_DEPTH) return;
  if (Array.isArray(value)) for (const item of value.slice(0, MAX_VALUES)) yield* leavesOf(item, path);
  else if (isFields(value))
    for (const [key, item] of Object.entries(value).slice(0, MAX_FIELDS)) yield* leavesOf(item, [...path, key]);
  else yield [path, value];
}

function builtInValues(reader: Reader, row: Row): Fields {
  const { events, steps, symbols } = reader.index;
  const step = events.step[row];
  const nameOf = (named: number): string | undefined => reader.text(symbols.texts[steps.name[named]]) || undefined;
  return {
    level: levelName(events.level[row]) ?? undefined,
    kind: kindOf(reader, row),
    tool: isCall(steps, step) ? nameOf(step) : undefined,
    status: events.status[row] > 0 ? STATUS_NAMES[events.status[row]] : undefined,
    [reader.format.conversations?.nouns.conversation ?? "conversation"]: nameOf(steps.conversation[step]),
  };
}

/** The fields of some events, each with its most common values. Built-in ones come first. */
export function* fieldStats(count: number, at: (place: number) => [Reader, Row]): Work<FieldStats> {
  const fields = new Map<string, { isBuiltIn: boolean; events: number; values: Map<string, number> }>();
  const deadline = performance.now() + TIME_LIMIT_MS;
  // Chosen before the first pause, after which places may stand for other events.
  const sample = Array.from({ length: Math.min(count, MAX_SAMPLE) }, (_, position) =>
    at(count <= MAX_SAMPLE ? position : Math.floor(((position * GOLDEN_RATIO) % 1) * count)),
  );
  let sampled = 0;
  for (const [reader, row] of sample) {
    yield;
    if (reader.store.index !== reader.index || (count > MAX_SAMPLE / 3 && performance.now() > deadline)) break;
    sampled++;
    const seen = new Map<string, Set<string>>();
    const builtIn = builtInValues(reader, row);
    const own = [...leavesOf(reader.fields(row), [])].filter(
      ([path]) => !(path.length === 1 && (path[0] === "level" || path[0] === "session") && builtIn[path[0]]),
    );
    const named = [
      ...Object.entries(builtIn),
      ...own.map(([path, value]): [string, Json] => [queryPath(path, reader.format.payloadKey), value]),
    ];
    for (const [path, value] of named)
      if (value !== undefined && path.length <= MAX_PATH_LENGTH)
        seen.set(path, (seen.get(path) ?? new Set()).add(value === null ? "null" : asText(value)));
    for (const [path, values] of seen) {
      const field = fields.get(path) ?? { isBuiltIn: Object.hasOwn(builtIn, path), events: 0, values: new Map() };
      if (fields.size < MAX_FIELDS) fields.set(path, field);
      field.events++;
      for (const value of values)
        if (value.length <= MAX_VALUE_LENGTH) field.values.set(value, (field.values.get(value) ?? 0) + 1);
    }
  }
  const listed = [...fields].sort(
    ([a, first], [b, second]) =>
      Number(second.isBuiltIn) - Number(first.isBuiltIn) || second.events - first.events || (a < b ? -1 : 1),
  );
  return {
    total: count,
    sampled,
    fields: listed.map(([path, { events, values }]) => ({
      path,
      events,
      distinct: values.size,
      values: [...values].sort((a, b) => b[1] - a[1]).slice(0, MAX_VALUES),
    })),
  };
}
