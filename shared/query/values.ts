import { type Level, levelOf } from "../model/level.ts";
import type { Operator } from "./syntax.ts";

const UNITS: Record<string, number> = {
  us: 0.001,
  ms: 1,
  s: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
  b: 1,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  k: 1e3,
  "%": 1,
};

/** A number, in milliseconds or bytes if it has a unit; NaN if the text is none. */
export function parseAmount(text: string): number {
  const [, number, unit] = /^(-?\d+(?:\.\d+)?|-?\.\d+) ?([a-z%]*)$/.exec(text.toLowerCase()) ?? [];
  return Number(number) * (unit === "" ? 1 : Object.hasOwn(UNITS, unit) ? UNITS[unit] : Number.NaN);
}

/** An age such as `5m`, or an ISO date or time, in `assumedZone` (empty for local) unless it names one; else NaN. */
export function parseMoment(text: string, now: number, assumedZone = "Z"): number {
  if (/^[\d.]+ ?(?:ms|s|m|min|h|d|w)$/i.test(text)) return now - parseAmount(text);
  const [, date, clock = "00:00", zone = assumedZone] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text) ?? [];
  return date ? Date.parse(`${date}T${clock}${zone.toUpperCase()}`) : Number.NaN;
}

export function compare(left: number | bigint | string, operator: Operator, right: number | bigint | string): boolean {
  switch (operator) {
    case "<":
      return left < right;
    case "<=":
      return left <= right;
    case ">":
      return left > right;
    case ">=":
      return left >= right;
    default:
      return left <= right && left >= right;
  }
}

/** Whole-value equality, ignoring case, where `*` stands for anything. */
export function wildcardTest(pattern: string, isLiteral: boolean): (text: string) => boolean {
  const [first, ...rest] = isLiteral ? [pattern.toLowerCase()] : pattern.toLowerCase().split("*");
  const last = rest.pop();
  if (last === undefined) return (text) => text.toLowerCase() === first;
  return (original) => {
    const text = original.toLowerCase();
    let at = text.startsWith(first) ? first.length : -1;
    for (const part of rest) if (at >= 0) at = text.includes(part, at) ? text.indexOf(part, at) + part.length : -1;
    return at >= 0 && text.length - last.length >= at && text.endsWith(last);
  };
}

/** The least level that a target logs at; above every level if it is off. */
type LevelFilter = (target: string) => number;

const OFF = 99;

/** A `RUST_LOG` value. The longest target prefix decides. Returns the faulty directive if there is one. */
export function parseRustLog(text: string): LevelFilter | { faulty: string } {
  const directives: [prefix: string, level: number][] = [];
  const read = (word: string): Level | typeof OFF =>
    word.toLowerCase() === "off" ? OFF : /^(?:trace|debug|info|warn|error)$/i.test(word) ? levelOf(word) : 0;
  for (const directive of text
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean)) {
    const [, target, level] = /^([\w:.-]+)(?:=(\w+))?$/.exec(directive) ?? [];
    if (target === undefined || (level !== undefined && !read(level))) return { faulty: directive };
    directives.unshift(level === undefined && read(target) ? ["", read(target)] : [target, read(level ?? "trace")]);
  }
  directives.sort((a, b) => b[0].length - a[0].length);
  return (target) => directives.find(([prefix]) => target.startsWith(prefix))?.[1] ?? OFF;
}
