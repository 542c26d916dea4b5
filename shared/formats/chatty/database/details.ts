import { factsSection, jsonSection, noteSection, type Section, textSection } from "../../../model/detail.ts";
import { asFields, asList, asText, type Fields } from "../../../model/json.ts";
import { dotted } from "../../../model/phrase.ts";
import { Status, StepKind } from "../../../model/step.ts";
import type { StepView } from "../../../model/step-view.ts";
import { argumentSections, outputSections } from "../../tool-call.ts";
import { argumentsOf, attachmentsOf, isActiveTool, itemOf, placeOf, questionsOf } from "./labels.ts";
import { blocksOfType, isInjected, reasoningOf, resultText, textOf } from "./messages.ts";
import type { TraceItem } from "./trace-items.ts";
import { outputOf } from "./trace-items.ts";

function listSection(title: string, facts: [string, string][]): Section[] {
  return facts.length === 0 ? [] : [{ title, type: "facts", facts }];
}

function explainConversation(header: Fields): Section[] {
  const task = asFields(header.agent_task_snapshot);
  const todos = asList(task.todos)
    .map(asFields)
    .map(({ status, title, blocked_reason }): [string, string] => [
      asText(status).replace("_", " "),
      dotted(asText(title), asText(blocked_reason)),
    ]);
  const verification: [string, string][] =
    todos.length > 0 ? [["verified", dotted(task.verified ? "yes" : "no", asText(task.verification_reason))]] : [];
  return [
    ...factsSection("Conversation", {
      Id: header.id,
      Model: asList(header.models).map(asText).join(", "),
      "Model entry": header.model_id,
      Folder: header.working_dir,
      "Hosted at": asFields(header.mode).server_url,
      "Last prompt size": header.context_tokens ? `${asText(header.context_tokens)} tokens` : undefined,
    }),
    ...listSection(`Tasks: ${asText(task.goal)}`, [...todos, ...verification]),
  ];
}

export function explainMessage(message: Fields): Section[] {
  const text = textOf(message);
  const earlier = asList(message.regenerations).map((record) => asText(asFields(record).original_text));
  return [
    ...noteSection(
      "Damaged",
      Boolean(message.problem) &&
        `The column ${asText(message.column)} could not be read: ${asText(message.problem)}. Its stored text is under Raw.`,
      "bad",
    ),
    ...noteSection("Injected", isInjected(message) && "Chatty wrote this prompt itself, and hides it from the user."),
    ...textSection("Reasoning", reasoningOf(message), "markdown"),
    ...textSection("Text", text, "markdown"),
    ...blocksOfType(message, "toolcall").flatMap(({ function: call }) =>
      jsonSection(asText(asFields(call).name), asFields(call).arguments),
    ),
    ...blocksOfType(message, "toolresult").flatMap((block) => outputSections(resultText(block))),
    ...listSection(
      "Attachments",
      attachmentsOf(message).map((attachment, at) => [`${at + 1}`, attachment]),
    ),
    ...earlier.map(
      (before, at): Section => ({
        title: `Regeneration ${at + 1}`,
        type: "diff",
        before,
        after: earlier[at + 1] ?? text,
      }),
    ),
  ];
}

function explainCall(step: StepView, item: TraceItem): Section[] {
  const { body } = item;
  return [
    ...textSection("Error", item.error, "terminal"),
    ...argumentSections(argumentsOf(item)),
    ...outputSections(outputOf(item)),
    ...textSection("Text before this call", body.text_before, "markdown"),
    ...factsSection("Call", {
      Id: body.id,
      "Shown as": body.display_name,
      State: item.state,
      Source: body.source && (placeOf(item) || "local"),
      Engine: body.execution_engine,
      "Active tool": isActiveTool(step) ? "yes" : undefined,
    }),
  ];
}

function explainItem(step: StepView, item: TraceItem): Section[] {
  const { body, state } = item;
  switch (step.kind) {
    case StepKind.Thinking:
      return [...textSection("Thinking", body.content, "markdown"), ...factsSection("Item", { State: state })];
    case StepKind.Approval:
      return [
        ...textSection("Command", body.command, "code"),
        ...factsSection("Approval", { State: state, Sandboxed: body.is_sandboxed }),
      ];
    case StepKind.Clarification:
      return [
        ...questionsOf(item).flatMap(({ question, options, answer }, at) =>
          factsSection(`Question ${at + 1}`, { Asked: question, Options: options, Answer: answer }),
        ),
        ...factsSection("Item", { State: state }),
      ];
    case StepKind.Span:
      return jsonSection(item.variant, body);
    default:
      return explainCall(step, item);
  }
}

export function explain(step: StepView): Section[] {
  if (step.kind === StepKind.Conversation) {
    const damage = [...step.records("unparsed")].flatMap(explainMessage);
    return [...damage, ...explainConversation(step.header)];
  }
  if (step.kind === StepKind.Turn) return textSection("Prompt", textOf(step.first), "markdown");
  if (step.kind === StepKind.Message) return explainMessage(step.first);
  const interrupted =
    step.status === Status.Unfinished &&
    "It was still open when the message was saved, so the turn was stopped or cut off.";
  return [...noteSection("Never finished", interrupted, "warn"), ...explainItem(step, itemOf(step))];
}
