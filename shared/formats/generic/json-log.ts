import { textSection } from "../../model/detail.ts";
import { asFields, omit } from "../../model/json.ts";
import { Level } from "../../model/level.ts";
import { muted, pairs, phrase, plain } from "../../model/phrase.ts";
import { declareFields, field } from "../../scan/fields.ts";
import { jsonLines } from "../../scan/grammar.ts";
import { countLines, type LogFormat } from "../format.ts";

const TIME_KEYS = ["timestamp", "time", "ts", "@timestamp", "asctime"];
const LEVEL_KEYS = ["level", "severity", "levelname", "lvl"];
const MESSAGE_KEYS = ["msg", "message", "event"];
/** Only names that say their unit, and pino's own. */
const DURATION_KEYS = ["duration_ms", "durationMs", "elapsed_ms", "elapsedMs", "latency_ms", "responseTime"];

const FIELDS = Object.values(
  declareFields(
    Object.fromEntries([
      ...TIME_KEYS.map((key) => [key, field("time", key)]),
      ...LEVEL_KEYS.map((key) => [key, field("tag", key)]),
      ...DURATION_KEYS.map((key) => [key, field("number", key)]),
    ]),
  ),
);
const TIME_FIELDS = FIELDS.filter(({ type }) => type === "time");
const LEVEL_FIELDS = FIELDS.filter(({ type }) => type === "tag");
const DURATION_FIELDS = FIELDS.filter(({ type }) => type === "number");

/** Any JSON lines, with the time, level and message under their usual names. */
export const jsonLog: LogFormat<null> = {
  id: "jsonl",
  name: "JSON lines",
  storage: "log",
  score(sample) {
    const objects = countLines(sample, /^[ \t]*\{[ \t]*".*(?:\}[ \t]*|.{3900})$/gm);
    return objects * 4 >= countLines(sample, /^\S/gm) && objects > 0 ? 10 : 0;
  },
  fields: FIELDS,
  grammars: [jsonLines(FIELDS)],
  initialState: () => null,
  fold(_state, record, index) {
    let time = Number.NaN;
    for (const candidate of TIME_FIELDS) time ||= record.number(candidate);
    let level: Level = Level.Unknown;
    for (const candidate of LEVEL_FIELDS) if (record.has(candidate)) level ||= record.level(candidate);
    index.classify(record.row, "record", level, time);
    const duration = DURATION_FIELDS.find((candidate) => record.number(candidate) >= 0);
    if (duration) index.events.durationMs[record.row] = record.number(duration);
  },
  summarize(fields) {
    const messageKey = MESSAGE_KEYS.find((key) => fields[key] !== undefined) ?? "";
    const rest = omit(fields, [...TIME_KEYS, ...LEVEL_KEYS, messageKey, "pid", "hostname", "v"]);
    return phrase(plain(fields[messageKey]), (messageKey ? muted : plain)(pairs(rest)));
  },
  explain: (fields) =>
    textSection("Stack", asFields(fields.err).stack ?? fields.stack ?? fields.stacktrace ?? fields.exception, "code"),
};
