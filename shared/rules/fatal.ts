import { messagePattern } from "../insights/message-pattern.ts";
import { Level } from "../model/level.ts";
import { phraseText } from "../model/phrase.ts";
import type { Row } from "../model/tables.ts";
import { positionsOf } from "./lookup.ts";
import type { Rule, RuleSource } from "./rule.ts";
import { quote } from "./wording.ts";

function summaryOf(source: RuleSource, row: Row): string {
  const { events, symbols } = source.index;
  return phraseText(source.format.summarize(source.fields(row), source.text(symbols.texts[events.kind[row]])));
}

export const fatal: Rule = {
  id: "fatal",
  title: "Fatal error",
  severity: "error",
  *find(source) {
    const { events, symbols } = source.index;
    for (const row of positionsOf(events.level, events.length, Level.Fatal))
      if (events.kind[row] !== symbols.find("panic")) yield { row, key: messagePattern(summaryOf(source, row)) };
  },
  describe: ({ source, row }) => ({
    message: `The program logged a fatal error: ${quote(summaryOf(source, row))}`,
    next: "Read the lines just before it, and check whether the program went on or was started again.",
  }),
};
