import { type Fields, isFields, toNumber, tryParseJson } from "../../model/json.ts";
import { jsonLines } from "../../scan/grammar.ts";
import type { LogFormat } from "../format.ts";
import { countLines } from "../scoring.ts";
import { applicationLog } from "./application-log.ts";
import { FIELDS } from "./keys.ts";
import { type LevelScale, PINO_LEVELS, PYTHON_LEVELS, USUAL_LEVELS } from "./levels.ts";

interface Producer {
  id: string;
  name?: string;
  levels: LevelScale;
  /** Whether a record has the keys that it writes by default. */
  wrote(record: Fields): boolean;
}

const has = (record: Fields, ...keys: string[]): boolean => keys.every((key) => key in record);
const isLike = (value: unknown, pattern: RegExp): boolean => typeof value === "string" && pattern.test(value);

/** A record is put down to the first that could have written it. */
const PRODUCERS: Producer[] = [
  { id: "bunyan", levels: PINO_LEVELS, wrote: (record) => record.v === 0 && has(record, "name", "level", "msg") },
  {
    id: "python-json",
    name: "python-json-logger",
    levels: PYTHON_LEVELS,
    wrote: (record) => ["levelname", "levelno", "asctime"].some((key) => has(record, key, "message")),
  },
  {
    id: "pino",
    levels: PINO_LEVELS,
    wrote: (record) =>
      has(record, "level", "time", "pid", "hostname") || (toNumber(record.level) >= 10 && toNumber(record.time) > 1e11),
  },
  { id: "zap", levels: USUAL_LEVELS, wrote: (record) => has(record, "ts", "msg") && isLike(record.level, /^[a-z]+$/) },
  {
    id: "slog",
    levels: USUAL_LEVELS,
    wrote: (record) => has(record, "time", "msg") && isLike(record.level, /^(?:DEBUG|INFO|WARN|ERROR)(?:[+-]\d+)?$/),
  },
  {
    id: "winston",
    levels: USUAL_LEVELS,
    wrote: (record) =>
      has(record, "message") &&
      !has(record, "time") &&
      isLike(record.level, /^(?:error|warn|info|http|verbose|debug|silly)$/),
  },
  {
    id: "structlog",
    levels: PYTHON_LEVELS,
    wrote: (record) => has(record, "event", "level") && !has(record, "msg") && !has(record, "message"),
  },
];

const JUDGED_RECORDS = 40;

export function countObjects(sample: string): number {
  return countLines(sample, /^[ \t]*\{[ \t]*"(?:.{3900}|.*\}[ \t]*$)/gm);
}

function isJsonLines(sample: string): boolean {
  const objects = countObjects(sample);
  return objects > 0 && objects * 4 >= countLines(sample, /^\S/gm);
}

function wroteMost(producer: Producer, sample: string): boolean {
  const lines = sample.matchAll(/^[ \t]*\{.*/gm).take(JUDGED_RECORDS);
  const records = [...lines].map(([line]) => tryParseJson(line)).filter(isFields);
  const own = records.filter((record) => PRODUCERS.find(({ wrote }) => wrote(record)) === producer);
  return own.length * 2 > records.length;
}

const grammars = [jsonLines(FIELDS)];

/** JSON lines, under the name of their library where that can be told. Only the meaning of a numeric level differs. */
export const jsonLogs: LogFormat[] = [
  ...PRODUCERS.map((producer) => ({
    ...applicationLog(producer.levels),
    id: producer.id,
    name: producer.name ?? producer.id,
    score: (sample: string) => (wroteMost(producer, sample) && isJsonLines(sample) ? 20 : 0),
    grammars,
  })),
  {
    ...applicationLog(USUAL_LEVELS),
    id: "jsonl",
    name: "JSON lines",
    score: (sample) => (isJsonLines(sample) ? 10 : 0),
    grammars,
  },
];
