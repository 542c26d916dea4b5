import { jsonLines } from "../../scan/grammar.ts";
import type { LogFormat } from "../format.ts";
import { scoreBy } from "../scoring.ts";
import { rules } from "../transcript/rules/index.ts";
import { documents } from "./documents.ts";
import { F, fold } from "./fold.ts";
import { link } from "./link.ts";
import { traces } from "./step-words.ts";
import { explain, summarize } from "./words.ts";

/** A row as `documents` writes it, or a request that is too long or too torn to have been taken apart. */
const ROW = /^\{"signal":"(?:span|log|metrics)",|^[ \t]*\{\s*"resource(?:Spans|Logs|Metrics)"/gm;

export const otlp: LogFormat<null> = {
  id: "otlp",
  name: "OpenTelemetry",
  storage: "log",
  payloadKey: "attributes",
  hasTargets: true,
  hasManyCallsInRecord: true,
  requestIdFields: ["traceId"],
  score: (sample) => scoreBy(sample, ROW, 90),
  fields: Object.values(F),
  grammars: [jsonLines(Object.values(F), [F.signal])],
  documents,
  initialState: () => null,
  fold,
  link,
  summarize,
  explain,
  conversations: traces,
  rules,
};
