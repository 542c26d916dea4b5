import { encodeText } from "../../model/text.ts";
import { Hole, type Piece, piece, type Reading } from "../../scan/pieces.ts";
import { Byte, isLetter, type Slice } from "../../scan/slice.ts";
import { TimeReader } from "../../scan/time.ts";
import { F } from "./keys.ts";

const CAPITALS = "TRACE|DEBUG|INFO|NOTICE|WARNING|WARN|ERROR|SEVERE|FATAL|CRITICAL|DPANIC|PANIC";
const LOWER_CASE = CAPITALS.toLowerCase();
const GAP = String.raw`[ \t|:,]+(?:- +)?`;
const BRACKETED = String.raw`\[[^\]\n]*\]|\([^)\n]*\)`;
const WORD = String.raw`[\p{L}\d_][\p{L}\w.$/@-]*`;
/** In lower case it must be set off by a sign: a sentence may well begin with "error". */
const LEVEL = String.raw`(?<level>(?:${CAPITALS})(?=[\s\])>:|,]|$)|(?:${LOWER_CASE})(?=[\])>:\t]))[^\n]?`;

/** A logger's, thread's or process's name that looks unlike a word of a message: dotted, numbered, in camel case or fenced off. */
const CLEAR_NAME = String.raw`(?:${BRACKETED}|(?=[\w-]*(?:[.\d]\w|[a-z][A-Z]))${WORD}|${WORD}(?= +- | *\|))${GAP}`;

function levelAfter(names: string): RegExp {
  return new RegExp(String.raw`^\]?(?:${GAP})?(?<names>${names})[\[(<]?${LEVEL}`, "du");
}

export const AFTER_CLEAR_NAMES = levelAfter(`(?:${CLEAR_NAME}){0,4}?`);
/** Where nearly every record has a level, a plain word before it is taken for a name too. */
export const AFTER_ANY_NAME = levelAfter(`(?:${CLEAR_NAME}){0,4}?(?:${WORD}${GAP})??`);

const LEADING_LEVEL = new RegExp(String.raw`^\[?${LEVEL}[ \t|:\[-]*`, "du");
/** Room for the names before a level. */
const MAX_HEADER_BYTES = 160;
const times = new TimeReader();

export interface Header extends Reading {
  time?: Piece;
  level?: Piece;
  /** What stands between the time and the level. */
  names: string;
  end: number;
}

function timeAt(line: Slice, start: number): Piece | undefined {
  return Number.isNaN(times.read(line, start)) ? undefined : piece(line, start, times.end, Hole.Time, F.time);
}

function matchLevel(line: Slice, from: number, pattern: RegExp): Pick<Header, "level" | "names" | "end"> {
  const to = Math.min(line.end, from + MAX_HEADER_BYTES);
  const text = line.text(from, to);
  const match = pattern.exec(text);
  if (!match?.indices?.groups) return { names: "", end: from };
  const placeOf = (at: number): number =>
    from + (text.length === to - from ? at : encodeText(text.slice(0, at)).length);
  const [start, end] = match.indices.groups.level.map(placeOf);
  const level = piece(line, start, end, Hole.Fixed, F.level);
  return { level, names: match.groups?.names ?? "", end: placeOf(match[0].length) };
}

/** The time and level that a line of text begins with, in either order. It may have one of them, or neither. */
export function readHeader(line: Slice, levelAfterTime: RegExp): Header {
  const start = line.bytes[line.start] === Byte.OpenBracket ? line.start + 1 : line.start;
  const leadingTime = timeAt(line, start);
  if (leadingTime) {
    const { level, names, end } = matchLevel(line, leadingTime.end, levelAfterTime);
    // The byte after the level shows where the word ends, so it must be part of the line's shape.
    const isTypical = level !== undefined && end > level.end;
    const pieces = level ? [leadingTime, level, piece(line, end, line.end, Hole.Rest)] : [leadingTime];
    return { time: leadingTime, level, names, end, pieces, isTypical };
  }
  const mayBeLevel = isLetter(line.bytes[start]) && line.bytes[start] < 0x61;
  const { level, end } = mayBeLevel ? matchLevel(line, line.start, LEADING_LEVEL) : { end: line.start };
  const time = level && timeAt(line, end);
  const pieces = [level, time].filter((found) => found !== undefined);
  return { time, level, names: "", end: time?.end ?? end, pieces, isTypical: false };
}
