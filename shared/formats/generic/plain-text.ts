import { phrase, plain } from "../../model/phrase.ts";
import type { Grammar } from "../../scan/grammar.ts";
import { skipBlanks } from "../../scan/slice.ts";
import type { LogFormat } from "../format.ts";
import { F, FIELDS } from "./keys.ts";
import { AFTER_CLEAR_NAMES, readHeader } from "./text-header.ts";

const anyLine: Grammar = {
  read: (line) => (skipBlanks(line.bytes, line.start) < line.end ? readHeader(line, AFTER_CLEAR_NAMES) : undefined),
  parse: (text) => ({ text }),
};

/** Every line is a record, with any time and level that it begins with. */
export const plainText: LogFormat<null> = {
  id: "text",
  name: "Text",
  storage: "log",
  score: () => 1,
  fields: FIELDS,
  grammars: [anyLine],
  initialState: () => null,
  fold(_state, record, index) {
    index.classify(record.row, "line", record.level(F.level), record.number(F.time));
  },
  summarize: ({ text }) => phrase(plain(text)),
};
