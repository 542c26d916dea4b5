import { messagePattern } from "../../insights/message-pattern.ts";
import type { Fields } from "../../model/json.ts";
import { Level } from "../../model/level.ts";
import { phraseText, sentence } from "../../model/phrase.ts";
import { cluesFor, positionsOf } from "../../rules/lookup.ts";
import type { Rule } from "../../rules/rule.ts";
import { quote } from "../../rules/wording.ts";
import { GROUPING_LIMIT, GROUPING_STOPPED } from "./requests.ts";
import { causeIn, stackIn, summarize } from "./summaries.ts";

const MAX_COMPARED_LENGTH = 300;

function faultIn(fields: Fields): string {
  return causeIn(fields) || phraseText(summarize(fields));
}

export const loggedError: Rule = {
  id: "logged_error",
  title: "Error logged",
  severity: "warn",
  *find(source) {
    const { events } = source.index;
    for (const row of positionsOf(events.level, events.length, Level.Error)) {
      const key = messagePattern(faultIn(source.fields(row)).slice(0, MAX_COMPARED_LENGTH));
      yield { row, step: events.step[row] || undefined, key };
    }
  },
  describe: ({ fields }) => ({
    message: `The program logged an error: ${quote(faultIn(fields))}`,
    next: stackIn(fields)
      ? "Find the innermost frame of its stack that is the app's own."
      : "Read the records just before it. It was logged without a stack.",
  }),
};

export const groupingStopped: Rule = {
  id: GROUPING_STOPPED,
  title: "Later requests are not listed",
  severity: "notice",
  find: ({ index }) => cluesFor(index, GROUPING_STOPPED),
  describe: () => ({
    message: `${sentence(GROUPING_LIMIT)}. From here on, records are missing from the list, its count and its trees.`,
    next: "Query request:ID, which finds a request's records anywhere in the log.",
  }),
};
