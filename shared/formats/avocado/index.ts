import { asFields, type Json } from "../../model/json.ts";
import { jsonLines } from "../../scan/grammar.ts";
import { underRunner } from "../../scan/runner-prefix.ts";
import type { LogFormat } from "../format.ts";
import { scoreBy } from "../scoring.ts";
import { F } from "./fields.ts";
import { foldServerLine, foldTelemetryRow, initialState, type State } from "./fold.ts";
import { insights } from "./insights.ts";
import { inspectedWarning } from "./inspected-warning.ts";
import { pinoPretty } from "./pino-pretty.ts";
import { serverLogPlaces, telemetryPlaces } from "./places.ts";
import { serverRules, telemetryRules } from "./rules/index.ts";
import { sessions } from "./steps.ts";
import { explain, summarize } from "./summaries.ts";

const fields = Object.values(F);
const requestIdFields = ["id", "chatRequestId"];
const common = {
  storage: "log",
  requestIdFields,
  fields,
  initialState,
  summarize,
  explain,
  conversations: sessions,
  insights,
  kindsWithoutText: [
    "milestone",
    "result",
    "plan generated",
    "rule-based plan",
    "forced plan",
    "tool call",
    "progress",
  ],
} as const;

function rowsOf(reply: Json | undefined): Json[] | undefined {
  const { rows, totalBuffered } = asFields(reply);
  return Array.isArray(rows) && totalBuffered !== undefined ? rows : undefined;
}

export const avocadoTelemetry: LogFormat<State> = {
  ...common,
  id: "avocado",
  name: "Avocado",
  places: telemetryPlaces,
  fieldsOfKind: ["phase"],
  score: (sample) => scoreBy(sample, /^[ \t]*\{(?=.*"phase"\s*:)(?=.*"promptHash"\s*:)(?=.*"at"\s*:)/gm, 90),
  grammars: [jsonLines(fields, [F.requestId, F.phase])],
  endpoint: {
    path: "/telemetry/chat",
    parameters: { limit: "1000" },
    rowsOf,
  },
  // A reply that was saved to a file.
  documents: {
    sign: /^[ \t]*\{\s*"(?:rows|totalBuffered|request)"\s*:(?=[^\n]*"byOutcome")/m,
    records: (reply) => rowsOf(reply.response ?? reply)?.map((row) => ({ record: row, from: row })),
  },
  fold: foldTelemetryRow,
  keyField: F.requestId,
  rules: telemetryRules,
};

const SERVER_LINE =
  /\bevent"?\s*:\s*"(?:chat_telemetry|chat_pipeline_\w+|planner_hallucinated_prop)"|Orchestrator listening on \d|unsupported prop; stripped before apply/g;

export const avocadoServerLog: LogFormat<State> = {
  ...common,
  id: "avocado-server",
  name: "Avocado server",
  places: serverLogPlaces,
  score: (sample) => scoreBy(sample, SERVER_LINE, 80),
  grammars: [jsonLines(fields, [F.level]), pinoPretty, inspectedWarning].map(underRunner),
  fold: foldServerLine,
  rules: serverRules,
};
