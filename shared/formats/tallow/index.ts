import { jsonLines } from "../../scan/grammar.ts";
import type { LogFormat } from "../format.ts";
import { scoreBy } from "../scoring.ts";
import { F } from "./fields.ts";
import { fold } from "./fold.ts";
import { insights } from "./insights.ts";
import type { Writers } from "./ownership.ts";
import { debugLogPlaces } from "./places.ts";
import { rules } from "./rules/index.ts";
import { sessions } from "./steps.ts";
import { explain, summarize } from "./summaries.ts";

export { tallowCrashLog } from "./crash-log.ts";

export const tallowDebugLog: LogFormat<Writers> = {
  id: "tallow",
  name: "tallow",
  storage: "log",
  places: debugLogPlaces,
  payloadKey: "data",
  fieldsOfKind: ["cat", "evt"],
  score: (sample) => scoreBy(sample, /^[ \t]*\{(?=.*"cat"\s*:\s*")(?=.*"evt"\s*:\s*")/gm, 90),
  fields: Object.values(F),
  grammars: [jsonLines(Object.values(F), [F.category, F.event])],
  initialState: () => [],
  fold,
  summarize,
  explain,
  conversations: sessions,
  insights,
  kindsWithoutText: ["turn start", "turn end", "tool result", "run end", "shutdown"],
  rules,
};
