import { Choices } from "../../scan/choices.ts";
import { Byte, type Slice, skipBlanks } from "../../scan/slice.ts";
import { TimeReader } from "../../scan/time.ts";

export type Span = [start: number, end: number];

/** `<time> <LEVEL> [<spans>: ]<target>: `, as positions in the record. */
export interface Header {
  time: Span;
  level: Span;
  /** Empty where there are none. */
  spans: Span;
  target: Span;
  bodyStart: number;
  /** The pretty form indents its first line, and sets fields apart with commas. */
  isPretty: boolean;
  /** A target with no `::` could be a bare span name, if what follows it were a target. */
  isAmbiguous: boolean;
}

const LEVELS = ["TRACE", "DEBUG", "INFO", "WARN", "ERROR"].flatMap((level) => [level, level.toLowerCase()]);
const levels = new Choices(LEVELS);
const times = new TimeReader();

/** The position of the closing quote, or of the opening one if the string never closes. */
export function closingQuote({ bytes, end }: Slice, opening: number): number {
  for (let at = opening + 1; at < end; at++) {
    if (bytes[at] === Byte.Quote) return at;
    if (bytes[at] === Byte.Backslash) at++;
  }
  return opening;
}

interface Path {
  end: number;
  hasSpans: boolean;
  hasModules: boolean;
}

/** A run of names up to `: `. There is none if a blank outside braces comes first. */
function readPath(record: Slice, start: number): Path | undefined {
  const { bytes, end } = record;
  const path = { end, hasSpans: false, hasModules: false };
  let depth = 0;
  for (let at = start; at < end && bytes[at] !== Byte.Newline; at++) {
    const byte = bytes[at];
    if (byte === Byte.OpenBrace) {
      depth++;
      path.hasSpans = true;
    } else if (depth > 0) {
      if (byte === Byte.CloseBrace) depth--;
      else if (byte === Byte.Backslash) at++;
      else if (byte === Byte.Quote) at = closingQuote(record, at);
    } else if (byte === Byte.Space) return undefined;
    else if (byte === Byte.Colon) {
      if (bytes[at + 1] <= Byte.Space) return at > start ? { ...path, end: at } : undefined;
      if (bytes[at + 1] !== Byte.Colon) path.hasSpans = true;
      else {
        path.hasModules = true;
        at++;
      }
    }
  }
  return undefined;
}

export function readHeader(record: Slice): Header | undefined {
  const { bytes } = record;
  const timeStart = skipBlanks(bytes, record.start);
  if (Number.isNaN(times.read(record, timeStart))) return undefined;
  const levelStart = skipBlanks(bytes, times.end);
  const level = levels.at(record, levelStart);
  if (level < 0 || levelStart === times.end) return undefined;
  const levelEnd = levelStart + LEVELS[level].length;
  if (bytes[levelEnd] > Byte.Space) return undefined;

  const pathStart = skipBlanks(bytes, levelEnd);
  const first = readPath(record, pathStart);
  const second = first && (first.hasSpans || !first.hasModules) ? readPath(record, first.end + 2) : undefined;
  const hasSpans = first !== undefined && (first.hasSpans || second?.hasModules === true);
  const targetStart = hasSpans ? first.end + 2 : pathStart;
  const target = hasSpans ? second : first;
  return {
    time: [timeStart, times.end],
    level: [levelStart, levelEnd],
    spans: [pathStart, hasSpans ? first.end : pathStart],
    target: [targetStart, target?.end ?? targetStart],
    bodyStart: Math.min(target ? target.end + 2 : targetStart, record.end),
    isPretty: timeStart - record.start === 2,
    isAmbiguous: !target?.hasModules,
  };
}
