import { asFields, asList, asText, type Fields, tryParseJson } from "../../../model/json.ts";
import { bad, dotted, good, measure, muted, type Phrase, phrase, plain, strong, warn } from "../../../model/phrase.ts";
import { StepFlag, StepKind } from "../../../model/step.ts";
import type { StepView } from "../../../model/step-view.ts";
import { plural } from "../../../model/units.ts";
import type { LinkedFile, StepLabel } from "../../format.ts";
import { describeArguments } from "../../tool-call.ts";
import {
  blocksOf,
  blocksOfType,
  callIdOf,
  isInjected,
  isToolMessage,
  looksLikeError,
  resultText,
  textOf,
} from "./messages.ts";
import { browserOutput, readItem, storedItems, type TraceItem, variantOf } from "./trace-items.ts";

/** The trace item behind a step. A call that only tool messages record is dressed as one. */
export function itemOf(step: StepView): TraceItem {
  const message = step.first;
  if (!isToolMessage(message)) return readItem(storedItems(message)[step.part]);
  const block = blocksOf(message)[step.part];
  let result: Fields | undefined;
  for (
    let row = step.firstRow + 1;
    row <= step.conversation.lastRow && !result && isToolMessage(step.source.fields(row));
    row++
  ) {
    result = blocksOfType(step.source.fields(row), "toolresult").find(
      (candidate) => callIdOf(candidate) === callIdOf(block),
    );
  }
  const body = {
    id: callIdOf(block),
    input: asText(asFields(block.function).arguments),
    output: result && resultText(result),
  };
  return { variant: "ToolCall", body, state: "", error: "" };
}

export function argumentsOf({ body }: TraceItem): Fields[string] {
  return tryParseJson(asText(body.input)) ?? body.input;
}

/** Where a tool ran, unless that is the user's own machine. */
export function placeOf({ body }: TraceItem): string {
  const [place, detail] = variantOf(body.source);
  if (place === "Local") return "";
  return dotted(
    place.replace(/\B[A-Z]/g, " $&").toLowerCase(),
    asText(asFields(detail).label ?? asFields(detail).name),
  );
}

const DUMP_PATH =
  /^(?:(.*)[\\/]\.chatty[\\/]browser[\\/]|.*[\\/])?((?:console|network)-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.log)$/;

/** The file in which a browser tool kept all that it saw. */
export function dumpOf(step: StepView): LinkedFile | undefined {
  if (step.kind !== StepKind.Tool) return undefined;
  const [, workspace = "", name] = DUMP_PATH.exec(asText(browserOutput(step.name, itemOf(step)).dump_path)) ?? [];
  return name === undefined
    ? undefined
    : { noun: "dump", name, subfolder: ".chatty/browser", folders: [workspace, asText(step.header.working_dir)] };
}

function describeCall(step: StepView, item: TraceItem): string {
  const { errors, failures } = browserOutput(step.name, item);
  const [first] = questionsOf({ ...item, body: asFields(argumentsOf(item)) });
  return (
    measure(errors ?? failures, (count) => plural(count, "problem")) ||
    first?.question ||
    describeArguments(argumentsOf(item))
  );
}

export function isActiveTool(step: StepView): boolean {
  return asFields(step.first.trace).active_tool_index === step.part;
}

export function questionsOf({ body }: TraceItem): { question: string; options: string; answer: string }[] {
  const answers = asList(body.answers).map(asFields);
  return asList(body.questions)
    .map(asFields)
    .map(({ id, question, options }) => ({
      question: asText(question),
      options: asList(options).map(asText).join(", "),
      answer: asText(answers.find((given) => given.id === id)?.answer),
    }));
}

export function attachmentsOf(message: Fields): string[] {
  const paths = asList(message.attachments).map(asText);
  const inline = [...blocksOfType(message, "image"), ...blocksOfType(message, "document")];
  return paths.length > 0 ? paths : inline.map(({ type, media_type }) => `${asText(media_type)} ${asText(type)}`);
}

function labelMessage(step: StepView): StepLabel {
  const message = step.first;
  const attachments = attachmentsOf(message).length;
  const regenerations = asList(message.regenerations).length;
  return {
    name: step.has(StepFlag.User) ? "User" : step.has(StepFlag.Assistant) ? "Assistant" : "System",
    words: phrase(muted(textOf(message) || "no text")),
    badges: [
      isInjected(message) && muted("injected"),
      attachments > 0 && muted(plural(attachments, "attachment")),
      regenerations > 0 && muted(regenerations > 1 ? `regenerated ${regenerations} times` : "regenerated"),
      message.feedback === "ThumbsUp" && good("thumbs up"),
      message.feedback === "ThumbsDown" && warn("thumbs down"),
    ],
  };
}

export function label(step: StepView): StepLabel {
  if (step.kind === StepKind.Turn)
    return { name: `Exchange ${step.ordinal}`, words: phrase(muted(textOf(step.first))) };
  if (step.kind === StepKind.Message) return labelMessage(step);
  const item = itemOf(step);
  const { body } = item;
  switch (step.kind) {
    case StepKind.Thinking:
      return { name: "Thinking", words: phrase(muted(body.content ?? body.summary)) };
    case StepKind.Approval:
      return { name: "Approval", words: phrase(muted(dotted(asText(body.command), item.state.toLowerCase()))) };
    case StepKind.Clarification: {
      const asked = questionsOf(item).map(({ question, answer }) => (answer ? `${question} → ${answer}` : question));
      return { name: "Clarification", words: phrase(muted(dotted(...asked))) };
    }
    case StepKind.Span:
      return { name: item.variant || "Item", words: phrase(muted(body)), badges: [muted("unknown item")] };
    default:
      return {
        name: step.name,
        words: phrase(muted(describeCall(step, item))),
        badges: [
          placeOf(item) !== "" && muted(placeOf(item).split(" · ")[0]),
          isActiveTool(step) && warn("active tool"),
          step.kind === StepKind.Subagent &&
            asFields(tryParseJson(asText(body.output))).success === false &&
            bad("reports failure"),
        ],
      };
  }
}

export function summarize(message: Fields, kind: string): Phrase {
  if (message.problem) return phrase(bad(`The column ${asText(message.column)} is damaged:`), plain(message.problem));
  if (kind === "tool call") {
    const calls = blocksOfType(message, "toolcall").map((block) => asFields(block.function));
    return phrase(...calls.flatMap((call) => [strong(call.name), plain(describeArguments(call.arguments))]));
  }
  if (kind === "tool result") {
    const results = blocksOfType(message, "toolresult");
    return phrase(
      ...results.flatMap((block) => [strong(block.name), (looksLikeError(block) ? bad : muted)(resultText(block))]),
    );
  }
  const items = storedItems(message).length;
  return phrase(
    plain(textOf(message)),
    muted(dotted(...attachmentsOf(message), items > 0 && plural(items, "trace item"))),
  );
}
