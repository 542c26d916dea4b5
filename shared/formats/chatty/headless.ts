import { Level } from "../../model/level.ts";
import { bad, phrase, warn } from "../../model/phrase.ts";
import { textRecords } from "../../scan/grammar.ts";
import type { LogFormat } from "../format.ts";
import { scoreBy } from "../scoring.ts";
import { headlessRules } from "./rules/index.ts";

const ERROR_GRAMMAR = 0;

/** What `chatty-tui --headless` prints on stderr. It installs no logger, so there are no times. */
export const chattyHeadless: LogFormat<null> = {
  id: "chatty-headless",
  name: "Chatty headless",
  storage: "log",
  score: (sample) =>
    scoreBy(sample, /^(?:Auto-resuming the stalled turn \(|Error: The model stopped responding \()/gm, 50),
  fields: [],
  grammars: [
    textRecords([], { start: /^Error: /, parse: (text) => ({ error: text.slice("Error: ".length) }) }),
    textRecords([], {
      start: /^Auto-resuming the stalled turn/,
      parse(message) {
        const [attempt, of] = (message.match(/\d+/g) ?? []).map(Number);
        return { message, attempt, of };
      },
    }),
  ],
  initialState: () => null,
  rules: headlessRules,
  fold(_state, { row, grammar }, index) {
    if (grammar === ERROR_GRAMMAR) index.classify(row, "error", Level.Error, Number.NaN);
    else index.classify(row, "auto-resume", Level.Warn, Number.NaN);
  },
  summarize: ({ error, message }) => phrase(bad(error), warn(message)),
};
