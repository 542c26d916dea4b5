import { levelOf } from "../../model/level.ts";
import { phrase, plain } from "../../model/phrase.ts";
import { Choices } from "../../scan/choices.ts";
import { declareFields, field } from "../../scan/fields.ts";
import type { Grammar } from "../../scan/grammar.ts";
import { Hole, type Piece, piece } from "../../scan/pieces.ts";
import { Byte, isLetter, type Slice, skipBlanks } from "../../scan/slice.ts";
import { TimeReader } from "../../scan/time.ts";
import type { LogFormat } from "../format.ts";

const LEVEL_WORDS = ["TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL", "CRITICAL"].flatMap((word) => [
  word,
  word.toLowerCase(),
]);
const F = declareFields({ time: field("time", "time"), level: { ...field("choice", "level"), choices: LEVEL_WORDS } });
const levelWords = new Choices(LEVEL_WORDS);
const times = new TimeReader();

/** Room for a logger's name and a thread's between the time and the level. */
const MAX_HEADER_BYTES = 60;

function capitalLevelAfter(line: Slice, from: number): number {
  const { bytes } = line;
  for (let at = from; at < Math.min(line.end, from + MAX_HEADER_BYTES); at++) {
    // A level is set off by a sign, which a word of the message is not.
    const isSetOff = "-[|".includes(String.fromCharCode(bytes[bytes[at - 1] === Byte.Space ? at - 2 : at - 1]));
    if (bytes[at] < 0x61 && isSetOff && levelWords.at(line, at) >= 0) return at;
  }
  return from;
}

/** Every line is a record. A time counts at its start, and a level as the first word after that, or in capitals soon after. */
const anyLine: Grammar = {
  read(line) {
    const { bytes, end } = line;
    let at = skipBlanks(bytes, line.start);
    if (at >= end) return undefined;
    const pieces: Piece[] = [];
    if (bytes[at] === Byte.OpenBracket) at++;
    if (!Number.isNaN(times.read(line, at))) {
      pieces.push(piece(line, at, times.end, Hole.Time, F.time));
      at = times.end;
    }
    const limit = Math.min(end, at + 5);
    while (at < limit && !isLetter(bytes[at])) at++;
    if (pieces.length > 0 && levelWords.at(line, at) < 0) at = capitalLevelAfter(line, at);
    // In lower case it is a level only after a time: a sentence may well begin with "error".
    if (levelWords.at(line, at) >= 0 && (pieces.length > 0 || bytes[at] < 0x61)) {
      pieces.push(piece(line, at, end, Hole.Fixed, F.level));
    }
    return { pieces, isTypical: false };
  },
  parse: (text) => ({ text }),
};

export const plainText: LogFormat<null> = {
  id: "text",
  name: "Text",
  storage: "log",
  score: () => 1,
  fields: Object.values(F),
  grammars: [anyLine],
  initialState: () => null,
  fold(_state, record, index) {
    index.classify(record.row, "line", levelOf(LEVEL_WORDS[record.number(F.level)] ?? ""), record.number(F.time));
  },
  summarize: ({ text }) => phrase(plain(text)),
};
