import type { LogFormat } from "../../format.ts";
import { scoreBy } from "../../scoring.ts";
import { tracingGrammars } from "../../tracing/grammars.ts";
import { explainEvent, scoreTracing } from "../../tracing/index.ts";
import { logPlaces } from "../places.ts";
import { logRules } from "../rules/index.ts";
import { EVENTS, F } from "./events.ts";
import { fold } from "./fold.ts";
import { overlay } from "./overlay.ts";
import { conversations } from "./steps.ts";
import { summarize } from "./summaries.ts";
import { initialState, type State } from "./turns.ts";

const CHATTY_TARGET = /[ "]chatty(?:_core|_gpui|_tui)?(?:::\w|: |")|panicked at crates\/chatty/g;

export const chattyLog: LogFormat<State> = {
  id: "chatty",
  name: "Chatty log",
  storage: "log",
  places: logPlaces,
  hasTargets: true,
  score: (sample) => (scoreTracing(sample) > 0 ? scoreBy(sample, CHATTY_TARGET, 80) : 0),
  fields: Object.values(F),
  grammars: tracingGrammars(F, EVENTS),
  initialState,
  fold,
  summarize,
  explain: explainEvent,
  conversations,
  overlay,
  kindsWithoutText: ["frame", "render", "render choice", "segment", "append", "tool shown", "tool result", "usage"],
  rules: logRules,
};
