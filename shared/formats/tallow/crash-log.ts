import { textSection } from "../../model/detail.ts";
import { asText, type Fields } from "../../model/json.ts";
import { Level } from "../../model/level.ts";
import { bad, phrase } from "../../model/phrase.ts";
import { declareFields, field } from "../../scan/fields.ts";
import { beginsWith, textRecords } from "../../scan/grammar.ts";
import { Byte, skipBlanks } from "../../scan/slice.ts";
import type { LogFormat } from "../format.ts";
import { scoreBy } from "../scoring.ts";
import { crashLogPlaces } from "./places.ts";
import { crash } from "./rules/crash.ts";

const F = declareFields({ time: field("time", "time") });

/** Line breaks are tried only from the first of a run, or many blank lines would take quadratic time. */
const BREAKS = String.raw`(?<!\n)\n+`;
const ENTRY = new RegExp(
  String.raw`^\[([^\]\n]+)\] (.*)(?:\n+Message: ([\s\S]*?))?(?:${BREAKS}Stack:([\s\S]*?))?(?:${BREAKS}---\s*)?$`,
);

function parse(text: string): Fields {
  const [, time, type, message, stack] = ENTRY.exec(text) ?? [];
  return time === undefined
    ? { time: text.slice(1, text.indexOf("]")), message: text }
    : { time, type, message, stack: stack?.replace(/^\n/, "") };
}

export const tallowCrashLog: LogFormat<null> = {
  id: "tallow-crash",
  name: "tallow crashes",
  storage: "log",
  places: crashLogPlaces,
  score: (sample) => scoreBy(sample, /^\[\d{4}-[^\]\n]+\] .+\n+Message: /gm, 80),
  fields: Object.values(F),
  grammars: [
    textRecords(Object.values(F), {
      start: /^\[\d{4}-\d\d-\d\d[^\]]*\] \S/,
      mayStart: beginsWith("["),
      parse,
      continues: () => true,
      addsNoField: () => true,
      ends: (line) => line.bytes[skipBlanks(line.bytes, line.start)] === Byte.Minus && line.head().trim() === "---",
    }),
  ],
  initialState: () => null,
  rules: [crash],
  fold: (_state, record, index) => index.classify(record.row, "crash", Level.Error, record.number(F.time)),
  summarize: ({ type, message }) => phrase(bad(`${asText(type)}: ${asText(message)}`)),
  explain: ({ stack }) => textSection("Stack", stack, "code"),
};
