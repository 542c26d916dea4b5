import type { Fields } from "../../model/json.ts";
import type { Grammar } from "../../scan/grammar.ts";
import { Hole, piece } from "../../scan/pieces.ts";
import { Slice } from "../../scan/slice.ts";
import type { LogFormat } from "../format.ts";
import { countLines } from "../scoring.ts";
import { applicationLog } from "./application-log.ts";
import { countObjects } from "./json-log.ts";
import { PYTHON_LEVELS, USUAL_LEVELS } from "./levels.ts";
import { AFTER_ANY_NAME, AFTER_CLEAR_NAMES, type Header, readHeader } from "./text-header.ts";

const PYTHON_LEVEL = "(?:DEBUG|INFO|WARNING|ERROR|CRITICAL)";
/** The layout of `basicConfig`, and Uvicorn's, which has padding in place of a name. */
const DEFAULT_LAYOUT = String.raw`^${PYTHON_LEVEL}:(?:([\w.-]+):| {2,})`;
const DEFAULT_HEADER = new RegExp(DEFAULT_LAYOUT);
/** Python's traceback, or the frames of a Java or JavaScript stack with any line that names the error. */
const STACK_START =
  /\n(?=Traceback \(most recent call last\):|[\w.$]*(?:Error|Exception)\b.*\n\s{1,20}at |[ \t]+at \S)/;

function fieldsOf(record: Slice, { time, level, names, end }: Header): Fields {
  const untimed = time ? null : DEFAULT_HEADER.exec(record.head());
  const body = untimed ? record.text(untimed[0].length) : record.text(end).replace(/^[ \t\]:|]*(?:- +)?/, "");
  const stackAt = body.search(STACK_START);
  const values = {
    time: time && record.text(time.start, time.end),
    level: level && record.text(level.start, level.end),
    logger: untimed?.[1] ?? names.replace(/[\s|:,-]+$/, "").replace(/^\[([^\]]*)\]$/, "$1"),
    message: stackAt < 0 ? body : body.slice(0, stackAt),
    stack: stackAt < 0 ? "" : body.slice(stackAt + 1),
  };
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value));
}

/** A line that begins no record belongs to the one before it. */
function textGrammar(levelAfterTime: RegExp, untimedStart?: RegExp): Grammar {
  return {
    read(record) {
      const header = readHeader(record, levelAfterTime);
      if (header.time) return header;
      const start = header.level && untimedStart?.exec(record.head());
      if (!start) return undefined;
      const message = piece(record, record.start + start[0].length, record.end, Hole.Rest);
      return { pieces: [...header.pieces, message], isTypical: start[1] !== undefined };
    },
    continues: () => true,
    addsNoField: () => true,
    impliedKeys: ["time", "level", "logger", "message", "stack"],
    parse(text) {
      const record = Slice.of(text);
      return fieldsOf(record, readHeader(record, levelAfterTime));
    },
  };
}

const DATE_AND_TIME = String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d`;
const TIMED_START = String.raw`^(?:\[?[A-Z]{4,8}\]?[ \t|:-]+)?\[?${DATE_AND_TIME}`;
const TIMED_LINE = new RegExp(TIMED_START, "gm");
const PYTHON_LINE = new RegExp(
  String.raw`${TIMED_START},\d{3}\b(?:(?<=${PYTHON_LEVEL}.{24,30})|.{0,100}?\b${PYTHON_LEVEL}\b)|${DEFAULT_LAYOUT}`,
  "gm",
);
/** Log4j writes the same time as Python, but has levels of its own. */
const JAVA_LINE = new RegExp(String.raw`${TIMED_START}.{0,40}?\b(?:WARN|TRACE|FATAL)\b|^\tat `, "m");

/** Tracebacks and prompts may well take most of a log's lines. */
function areEnough(starts: number, sample: string): boolean {
  return starts > 0 && starts * 10 >= countLines(sample, /^\S/gm) && starts > countObjects(sample);
}

/** Text logs have no fields to group by. */
const ungrouped = { conversations: undefined, requestIdFields: undefined, groupsByRequestId: false };

export const pythonLogging: LogFormat = {
  ...applicationLog(PYTHON_LEVELS),
  ...ungrouped,
  id: "python",
  name: "Python logging",
  score(sample) {
    const starts = countLines(sample, PYTHON_LINE);
    if (starts * 2 <= countLines(sample, TIMED_LINE) || JAVA_LINE.test(sample)) return 0;
    // Above Rust's tracing, whose lines look like those of the layout "time LEVEL name: message".
    if (areEnough(starts, sample)) return 45;
    // A few long records, which are better read as such than as plain text.
    return sample.search(PYTHON_LINE) === 0 ? 5 : 0;
  },
  grammars: [textGrammar(AFTER_ANY_NAME, DEFAULT_HEADER)],
};

export const timedText: LogFormat = {
  ...applicationLog(USUAL_LEVELS),
  ...ungrouped,
  id: "timed-text",
  name: "Text with times",
  score: (sample) => (areEnough(countLines(sample, TIMED_LINE), sample) ? 12 : 0),
  grammars: [textGrammar(AFTER_CLEAR_NAMES)],
};
