import { factsSection, noteSection, type Section, textSection } from "../../model/detail.ts";
import { asFields, asList, asText, type Fields, type Json } from "../../model/json.ts";
import { bad, dotted, muted, type Phrase, pairs, phrase, plain, strong } from "../../model/phrase.ts";
import { isFailure, StepKind } from "../../model/step.ts";
import type { StepView } from "../../model/step-view.ts";
import type { Conversations, StepLabel } from "../format.ts";
import { argumentSections, describeArguments, outputSections } from "../tool-call.ts";
import { type Block, textOf } from "../transcript/entry.ts";
import { blockSections } from "../transcript/words.ts";
import { firstOf } from "./conventions.ts";
import { REQUESTED } from "./link.ts";
import { blocksIn, messagesIn, promptIn, structured } from "./messages.ts";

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
const NO_TEXT = "The span holds no message text, which an app must opt in to.";

function attribute(row: Fields, keys: readonly string[]): Json | undefined {
  return firstOf(asFields(row.attributes), keys);
}

function exceptionOf(row: Fields): Fields {
  return asFields(
    asFields(asList(row.events).findLast((event) => asFields(event).name === "exception") ?? row).attributes,
  );
}

function errorIn(row: Fields): string {
  if (row.status !== "error") return "";
  const code = attribute(row, ["http.response.status_code", "http.status_code"]);
  return asText(
    row.statusMessage ??
      exceptionOf(row)["exception.message"] ??
      attribute(row, [...RESULTS, "error.type"]) ??
      (code && `HTTP ${asText(code)}`),
  );
}

function subjectOf(row: Fields): string {
  const { role } = asFields(row.ai);
  if (role === "tool") return describeArguments(structured(attribute(row, ARGUMENTS)));
  return role === "model" ? textOf({ blocks: blocksIn(row, "output") }) : asText(attribute(row, SUBJECTS));
}

export function summarize(row: Fields): Phrase {
  if (row.signal === "metrics") {
    const names = asList(row.scopeMetrics).flatMap((scope) =>
      asList(asFields(scope).metrics).map((metric) => asFields(metric).name),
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

export function explain(row: Fields): Section[] {
  const { role, model, stopReason, input, cacheRead, cacheWrite } = asFields(row.ai);
  const exceedsInput = Number(cacheRead ?? 0) + Number(cacheWrite ?? 0) > Number(input);
  const given = newInput(row)
    .flatMap(blockSections)
    .map((section) => ({ ...section, title: `New input: ${section.title.toLowerCase()}` }));
  return [
    ...noteSection("Error", errorIn(row), "bad"),
    ...noteSection(
      "Start made up",
      attribute(row, ["turnscope.start_made_up"]) === true &&
        "The source that this was exported from does not say when it began, or on which day.",
    ),
    ...textSection("Stack", exceptionOf(row)["exception.stacktrace"], "code"),
    ...given,
    ...blocksIn(row, "output").flatMap(blockSections),
    ...(role === "model"
      ? []
      : [
          ...argumentSections(structured(attribute(row, ARGUMENTS))),
          ...outputSections(asText(attribute(row, RESULTS))),
        ]),
    ...noteSection(
      "Uncached input is inferred",
      input !== undefined &&
        (exceedsInput
          ? "The cache figures exceed the input, so that is taken as uncached."
          : "It is the input less the cache figures, as the conventions have it."),
    ),
    ...factsSection("Span", {
      Service: row.service,
      Model: model,
      "Stop reason": stopReason,
      Trace: row.traceId,
      Id: row.spanId,
    }),
  ];
}

/** The record with the rest of a step's words. */
function restOf(step: StepView): Fields {
  return step.part > 0 ? step.source.fields(step.part - 1) : {};
}

function argumentsOf(step: StepView): Json | undefined {
  const requestsIn = (row: Fields): Extract<Block, { type: "call" }>[] =>
    blocksIn(row, "output").filter((block) => block.type === "call");
  if (step.ending === REQUESTED) return requestsIn(step.first)[step.part]?.args;
  const own = attribute(step.first, ARGUMENTS);
  if (own !== undefined) return structured(own);
  const requests = requestsIn(restOf(step));
  return (
    requests.find(({ id }) => id === asFields(step.first.ai).callId) ?? requests.find(({ name }) => name === step.name)
  )?.args;
}

function promptOf(turn: StepView): string | undefined {
  return promptIn(turn.first) ?? (asText(attribute(turn.first, ["input.value"])) || undefined);
}

function label(step: StepView): StepLabel {
  const row = step.first;
  if (step.kind === StepKind.Turn)
    return { name: `Turn ${step.ordinal}`, words: phrase(muted(promptOf(step) ?? row.name)) };
  const subject =
    step.kind === StepKind.Tool
      ? describeArguments(argumentsOf(step))
      : subjectOf(step.kind === StepKind.Request ? { ...restOf(step), ai: row.ai } : row);
  const isNewService = step.parent.kind !== StepKind.Turn && row.service !== step.parent.first.service;
  const error = isFailure(step.status) ? errorIn(row) : "";
  return {
    name: step.name,
    words: phrase(bad(error), muted(dotted(isNewService && asText(row.service), subject))),
  };
}

export const traces: Conversations = {
  nouns: { conversation: "conversation", turn: "turn" },
  title(conversation) {
    const [top] = conversation.children();
    if (!top) return "";
    return top.kind === StepKind.Turn
      ? (promptOf(top) ?? asText(top.first.name))
      : dotted(asText(top.first.service), top.name);
  },
  label,
  explain(step) {
    if (step.kind === StepKind.Conversation) return factsSection("Conversation", { Id: step.name });
    if (step.kind === StepKind.Turn)
      return [
        ...textSection("Prompt", promptOf(step), "markdown"),
        ...factsSection("Trace", { Id: step.first.traceId }),
      ];
    if (step.ending === REQUESTED)
      return [
        ...noteSection("No span", "The model asked for this call. The trace does not say how it went."),
        ...argumentSections(argumentsOf(step)),
      ];
    const isElsewhere = step.part > 0 && step.part - 1 !== step.firstRow;
    const joined =
      step.kind === StepKind.Request
        ? blocksIn(restOf(step), "output").flatMap(blockSections)
        : attribute(step.first, ARGUMENTS) === undefined
          ? argumentSections(argumentsOf(step))
          : [];
    return [...(isElsewhere ? joined : []), ...explain(step.first)];
  },
  message(step) {
    const blocks = blocksIn(restOf(step), "output");
    const text = step.kind === StepKind.Turn ? promptOf(step) : step.part > 0 ? textOf({ blocks }) : undefined;
    const calls = blocks.flatMap((block) => (block.type === "call" ? block.name : []));
    return {
      text,
      remark: text === undefined ? NO_TEXT : calls.length > 0 ? `Called ${calls.join(", ")}.` : undefined,
    };
  },
  call: (step) => ({ args: argumentsOf(step) }),
  output: (step) => (step.ending === REQUESTED ? undefined : asText(attribute(step.first, RESULTS)) || undefined),
  errorOf: (step) => errorIn(step.first),
};
