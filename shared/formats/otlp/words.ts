import { factsSection, noteSection, type Section, textSection } from "../../model/detail.ts";
import { asFields, asList, asNumber, asText, type Fields, type Json } from "../../model/json.ts";
import { bad, muted, type Phrase, pairs, phrase, plain, strong } from "../../model/phrase.ts";
import { argumentSections, describeArguments, outputSections } from "../tool-call.ts";
import { type Block, textOf } from "../transcript/entry.ts";
import { blockSections } from "../transcript/words.ts";
import { firstOf } from "./conventions.ts";
import { blocksIn, messagesIn, structured } from "./messages.ts";

const ARGUMENTS = ["gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "input.value"];
const RESULTS = ["gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "output.value"];
const SUBJECTS = [
  "url.full",
  "http.url",
  "http.target",
  "url.path",
  "db.query.text",
  "db.statement",
  "turnscope.text",
  "input.value",
];
const MADE_UP_START = "The source that this was exported from does not say when it began, or on which day.";

export function attribute(row: Fields, keys: readonly string[]): Json | undefined {
  return firstOf(asFields(row.attributes), keys);
}

function exceptionOf(row: Fields): Fields {
  const event = asList(row.events)
    .map(asFields)
    .findLast(({ name }) => name === "exception");
  return asFields((event ?? row).attributes);
}

export function argumentsIn(row: Fields): Json | undefined {
  return structured(attribute(row, ARGUMENTS));
}

export function resultIn(row: Fields): string {
  return asText(attribute(row, RESULTS));
}

export function errorIn(row: Fields): string {
  if (row.status !== "error") return "";
  const code = attribute(row, ["http.response.status_code", "http.status_code"]);
  return asText(
    row.statusMessage ??
      exceptionOf(row)["exception.message"] ??
      attribute(row, [...RESULTS, "error.type"]) ??
      (code && `HTTP ${asText(code)}`),
  );
}

export function subjectOf(row: Fields): string {
  const { role } = asFields(row.ai);
  if (role === "tool") return describeArguments(argumentsIn(row));
  return role === "model" ? textOf({ blocks: blocksIn(row, "output") }) : asText(attribute(row, SUBJECTS));
}

export function summarize(row: Fields): Phrase {
  if (row.signal === "metrics") {
    const names = asList(row.scopeMetrics).flatMap((scope) =>
      asList(asFields(scope).metrics).map((metric) => asText(asFields(metric).name)),
    );
    return phrase(muted(row.service), muted(names.join(", ")));
  }
  const words =
    row.signal === "log" ? plain(asText(row.body) || pairs(asFields(row.attributes))) : muted(subjectOf(row));
  return phrase(muted(row.service), strong(row.name), bad(errorIn(row)), words);
}

/** What a model was given since it last spoke. */
function newInput(row: Fields): Block[] {
  const messages = messagesIn(row, "input");
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return fresh.flatMap(({ role, blocks }) => (role === "system" ? [] : blocks));
}

function inputRemark({ input, cacheRead, cacheWrite }: Fields): string | false {
  if (typeof input !== "number") return false;
  return (asNumber(cacheRead) ?? 0) + (asNumber(cacheWrite) ?? 0) > input
    ? "The cache figures exceed the input, so that is taken as uncached."
    : "It is the input less the cache figures, as the conventions have it.";
}

export function explain(row: Fields): Section[] {
  const ai = asFields(row.ai);
  const given = newInput(row)
    .flatMap(blockSections)
    .map((section) => ({ ...section, title: `New input: ${section.title.toLowerCase()}` }));
  const call = ai.role === "model" ? [] : [...argumentSections(argumentsIn(row)), ...outputSections(resultIn(row))];
  return [
    ...noteSection("Error", errorIn(row), "bad"),
    ...noteSection("Start made up", attribute(row, ["turnscope.start_made_up"]) === true && MADE_UP_START),
    ...textSection("Stack", exceptionOf(row)["exception.stacktrace"], "code"),
    ...given,
    ...blocksIn(row, "output").flatMap(blockSections),
    ...call,
    ...noteSection("Uncached input is inferred", inputRemark(ai)),
    ...factsSection("Span", {
      Service: row.service,
      Model: ai.model,
      "Stop reason": ai.stopReason,
      Trace: row.traceId,
      Id: row.spanId,
    }),
  ];
}
