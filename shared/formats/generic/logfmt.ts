import { type Fields, type Json, parseNumber, tryParseJson } from "../../model/json.ts";
import { type Field, fieldsByPath } from "../../scan/fields.ts";
import { nextStringStop, skipNumber, skipStringRest } from "../../scan/json-values.ts";
import { Hole, isBoolean, type Piece, piece, type Reading } from "../../scan/pieces.ts";
import { Byte, Slice, skipBlanks } from "../../scan/slice.ts";
import { skipWord } from "../../scan/templates.ts";
import { TimeReader } from "../../scan/time.ts";
import type { LogFormat } from "../format.ts";
import { countLines } from "../scoring.ts";
import { applicationLog } from "./application-log.ts";
import { countObjects } from "./json-log.ts";
import { FIELDS } from "./keys.ts";
import { USUAL_LEVELS } from "./levels.ts";

interface Pair {
  key: string;
  /** The value, with any quotes. */
  start: number;
  end: number;
  isBareKey: boolean;
}

/** The position after a value, or -1 if its quote is not closed. */
function skipValue({ bytes, end }: Slice, start: number): number {
  let at = start;
  if (bytes[at] === Byte.Quote) {
    for (at++; at < end && bytes[at] !== Byte.Quote; ) at += bytes[at] === Byte.Backslash ? 2 : 1;
    if (at >= end) return -1;
  }
  while (at < end && bytes[at] > Byte.Space) at++;
  return at;
}

/** Undefined for prose, even with an equals sign in it, and for a line that was cut inside quotes. */
function splitPairs(line: Slice): Pair[] | undefined {
  const { bytes } = line;
  const found: Pair[] = [];
  for (let at = skipBlanks(bytes, line.start); at < line.end; ) {
    const keyStart = at;
    while (bytes[at] > Byte.Space && bytes[at] !== Byte.Equals && bytes[at] !== Byte.Quote) at++;
    const isBareKey = bytes[at] !== Byte.Equals;
    const start = isBareKey ? at : at + 1;
    const end = skipValue(line, start);
    if (at === keyStart || end < 0 || (isBareKey && (found.length === 0 || end > start))) return undefined;
    found.push({ key: line.text(keyStart, at), start, end, isBareKey });
    at = skipBlanks(bytes, end);
  }
  return found.filter(({ isBareKey }) => isBareKey).length * 2 < found.length ? found : undefined;
}

const wanted = fieldsByPath(FIELDS);
const times = new TimeReader();

/** The value as a hole in its line's shape, or undefined if no kind of hole is sure to read it alike. */
function holeFor(line: Slice, { start, end }: Pair, field: Field | undefined): Piece | undefined {
  const isString = line.bytes[start] === Byte.Quote && skipStringRest(line, start + 1) === end;
  const [from, to] = isString ? [start + 1, end - 1] : [start, end];
  const isEscaped = isString && nextStringStop(line.view, from) !== to;
  if (start === end || field?.type === "tag" || isBoolean(line, start, end))
    return piece(line, from, to, Hole.Fixed, field, isEscaped);
  // A word may have quotes, so an id is hashed with them whichever way its line is read.
  if (isString && field?.type !== "hash") return piece(line, from, to, Hole.JsonString, field, isEscaped);
  if (field?.type === "time" && times.read(line, start) >= 0 && times.end === end)
    return piece(line, start, end, Hole.Time, field);
  if (field?.type === "time" || field?.type === "number")
    return skipNumber(line.bytes, start) === end ? piece(line, start, end, Hole.JsonNumber, field) : undefined;
  return skipWord(line, start) === end ? piece(line, start, end, Hole.Word, field) : undefined;
}

function read(line: Slice): Reading | undefined {
  const found = splitPairs(line);
  if (!found) return undefined;
  const reading: Reading = { pieces: [], isTypical: true };
  const lastOfKey = new Map(found.map((pair) => [pair.key, pair]));
  for (const pair of found) {
    const field = lastOfKey.get(pair.key) === pair ? wanted.get(pair.key) : undefined;
    const hole = holeFor(line, pair, field);
    reading.isTypical &&= hole !== undefined;
    reading.pieces.push(hole ?? piece(line, pair.start, pair.end, Hole.Fixed, field));
  }
  return reading;
}

function decodeValue(text: string): Json {
  if (text.startsWith('"')) {
    // Go writes a control character as \x1b, which JSON does not know. Anything stranger is kept as it stands.
    const asJson = text.replace(/\\(?:x([\da-f]{2})|.)/gi, (whole, hex) => (hex ? `\\u00${hex}` : whole));
    return tryParseJson(asJson) ?? text.replace(/^"(.*)"$/s, "$1");
  }
  if (text === "true" || text === "false") return text === "true";
  return /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.test(text) ? parseNumber(text) : text;
}

function parse(text: string): Fields {
  const line = Slice.of(text);
  const found = splitPairs(line);
  if (!found) return { text };
  return Object.fromEntries(
    found.map(({ key, start, end, isBareKey }) => [key, isBareKey || decodeValue(line.text(start, end))]),
  );
}

const LOGFMT_LINE = /^[ \t]*(?=[\w.@-]+=.* [\w.-]+=)(?:.* )?(?:time|ts|t|level|lvl|msg|at)=/gm;

/** `key=value` pairs, as Go's slog, logrus and go-kit write them. */
export const logfmt: LogFormat = {
  ...applicationLog(USUAL_LEVELS),
  id: "logfmt",
  name: "logfmt",
  score(sample) {
    const lines = countLines(sample, LOGFMT_LINE);
    return lines > 0 && lines * 4 >= countLines(sample, /^\S/gm) && lines > countObjects(sample) ? 25 : 0;
  },
  grammars: [{ read, parse, impliedKeys: [] }],
};
