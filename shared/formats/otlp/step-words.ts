import { factsSection, noteSection, type Section, textSection } from "../../model/detail.ts";
import { asFields, asText, type Fields, type Json } from "../../model/json.ts";
import { bad, dotted, muted, phrase } from "../../model/phrase.ts";
import { isFailure, StepKind } from "../../model/step.ts";
import type { StepView } from "../../model/step-view.ts";
import type { Conversations, MessageText, StepLabel } from "../format.ts";
import { argumentSections, describeArguments, describeCalls } from "../tool-call.ts";
import { type Call, textOf } from "../transcript/entry.ts";
import { gistOf } from "../transcript/gist.ts";
import { blockSections } from "../transcript/words.ts";
import { blocksIn, promptIn } from "./messages.ts";
import { REQUESTED } from "./requests.ts";
import { argumentsIn, attribute, errorIn, explain, resultIn, subjectOf } from "./words.ts";

const NO_TEXT = "The span holds no message text, which an app must opt in to.";
const NO_SPAN = "The model asked for this call. The trace does not say how it went.";

/** The record with the rest of a step's words. */
function restOf(step: StepView): Fields {
  return step.part > 0 ? step.source.fields(step.part - 1) : {};
}

function requestsIn(row: Fields): Call[] {
  return blocksIn(row, "output").filter((block) => block.type === "call");
}

/** As the model asked for them, where the tool's span does not have them. */
function argumentsOf(call: StepView): Json | undefined {
  if (call.ending === REQUESTED) return requestsIn(call.first)[call.part]?.args;
  const own = argumentsIn(call.first);
  if (own !== undefined) return own;
  const requests = requestsIn(restOf(call));
  const { callId } = asFields(call.first.ai);
  return (requests.find(({ id }) => id === callId) ?? requests.find(({ name }) => name === call.name))?.args;
}

function promptOf({ first }: StepView): string | undefined {
  return promptIn(first) ?? (asText(attribute(first, ["input.value"])) || undefined);
}

function answerOf(response: StepView): string | undefined {
  return response.part > 0 ? textOf({ blocks: blocksIn(restOf(response), "output") }) : undefined;
}

function subjectOfStep(step: StepView): string {
  if (step.kind === StepKind.Tool) return describeArguments(argumentsOf(step));
  return step.kind === StepKind.Request ? (answerOf(step) ?? "") : subjectOf(step.first);
}

function label(step: StepView): StepLabel {
  const row = step.first;
  if (step.kind === StepKind.Turn)
    return { name: `Turn ${step.ordinal}`, words: phrase(muted(promptOf(step) ?? row.name)) };
  const isNewService = step.parent.kind !== StepKind.Turn && row.service !== step.parent.first.service;
  const error = isFailure(step.status) ? errorIn(row) : "";
  return {
    name: step.name,
    words: phrase(bad(error), muted(dotted(isNewService && asText(row.service), subjectOfStep(step)))),
  };
}

/** What other records say of a step's span. */
function joinedSections(step: StepView): Section[] {
  if (step.part === 0 || step.part - 1 === step.firstRow) return [];
  if (step.kind === StepKind.Request) return blocksIn(restOf(step), "output").flatMap(blockSections);
  return argumentsIn(step.first) === undefined ? argumentSections(argumentsOf(step)) : [];
}

function explainStep(step: StepView): Section[] {
  if (step.kind === StepKind.Conversation) return factsSection("Conversation", { Id: step.name });
  if (step.kind === StepKind.Turn)
    return [...textSection("Prompt", promptOf(step), "markdown"), ...factsSection("Trace", { Id: step.first.traceId })];
  if (step.ending === REQUESTED) return [...noteSection("No span", NO_SPAN), ...argumentSections(argumentsOf(step))];
  return [...joinedSections(step), ...explain(step.first)];
}

function message(step: StepView): MessageText {
  const text = step.kind === StepKind.Turn ? promptOf(step) : answerOf(step);
  if (text === undefined) return { remark: NO_TEXT };
  return { text, remark: describeCalls(requestsIn(restOf(step))) };
}

function title(conversation: StepView): string {
  const [top] = conversation.children();
  if (!top) return "";
  if (top.kind === StepKind.Turn) return promptOf(top) ?? asText(top.first.name);
  return dotted(asText(top.first.service), top.name);
}

export const traces: Conversations = {
  nouns: { conversation: "conversation", turn: "turn" },
  resendsHistory: true,
  title,
  label,
  explain: explainStep,
  message,
  call: (step) => ({ args: argumentsOf(step) }),
  output: (step) => (step.ending === REQUESTED ? undefined : resultIn(step.first) || undefined),
  errorOf: (step) => gistOf(errorIn(step.first)),
};
