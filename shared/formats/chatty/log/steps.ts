import { factsSection, noteSection, type Section, textSection } from "../../../model/detail.ts";
import { asNumber, asText } from "../../../model/json.ts";
import { measure, muted, phrase } from "../../../model/phrase.ts";
import { Status, StepKind } from "../../../model/step.ts";
import type { StepView } from "../../../model/step-view.ts";
import { encodeText } from "../../../model/text.ts";
import { formatBytes, plural } from "../../../model/units.ts";
import type { Conversations, StepLabel } from "../../format.ts";
import { describeStall, describeUsage } from "./summaries.ts";

/** The prompt is logged just before its turn starts, at DEBUG. */
function promptOf(turn: StepView): string | undefined {
  return turn.part === 0 ? undefined : asText(turn.source.fields(turn.part - 1).text);
}

function answerBytes(turn: StepView): number | null {
  return asNumber(turn.latest("message end").content_len ?? turn.latest("append").new_content_len);
}

function label(step: StepView): StepLabel {
  const { first } = step;
  switch (step.kind) {
    case StepKind.Turn:
      return { name: `Turn ${step.ordinal}`, words: phrase(muted(promptOf(step))) };
    case StepKind.Request:
      return {
        name: `Request ${asText(first.turn)}`,
        words: phrase(muted(describeUsage(first))),
        badges: [first.hit_rate !== undefined && muted(`${asText(first.hit_rate)}% cached`)],
      };
    case StepKind.Approval:
      return { name: "Approval", words: phrase(muted(first.command)) };
    case StepKind.Clarification:
      return {
        name: "Clarification",
        words: phrase(muted(measure(first.questions, (count) => plural(count, "question")))),
      };
    case StepKind.Span:
      return { name: "Stall", words: phrase(muted(describeStall(first))) };
    default: {
      const { error, result_length } = step.last;
      return { name: step.name || "Unknown tool", words: phrase(muted(error ?? measure(result_length, formatBytes))) };
    }
  }
}

function explain(step: StepView): Section[] {
  if (step.kind === StepKind.Conversation) return factsSection("Conversation", { Id: step.name });
  const { first, last } = step;
  switch (step.kind) {
    case StepKind.Turn:
      return [
        ...textSection("Prompt", promptOf(step), "markdown"),
        ...textSection("Error", step.ending === "panic" ? last.message : step.latest("stream error").error, "code"),
        ...noteSection(
          "No end logged",
          step.ending === "no end logged" &&
            "Chatty logs Stop and a replaced stream at DEBUG only, so this does not prove that the turn hung.",
        ),
        ...factsSection("Answer", { Length: measure(answerBytes(step), formatBytes) }),
      ];
    case StepKind.Request:
      return noteSection(
        "Start inferred",
        step.durationMs !== null &&
          "Only the end of a request is logged. It is taken to start when the turn, or the tool before it, did.",
      );
    case StepKind.Approval:
      return [
        ...textSection("Command", first.command, "code"),
        ...factsSection("Approval", { Sandboxed: first.sandboxed, Approved: last.approved }),
      ];
    default:
      return [
        ...textSection("Error", last.error, "terminal"),
        ...noteSection(
          "Result not logged",
          step.status === Status.Unknown && "This log has no stream events, which would say how the call ended.",
        ),
        ...factsSection("Call", { Id: first.tool_id, "Result size": measure(last.result_length, formatBytes) }),
      ];
  }
}

export const conversations: Conversations = {
  nouns: { conversation: "conversation", turn: "turn" },
  label,
  explain,
  errorOf: ({ last }) => asText(last.error),
  message(turn, role) {
    if (role === "assistant")
      return { bytes: answerBytes(turn), remark: "The log has its length only. The text is in conversations.db." };
    const text = promptOf(turn);
    return text === undefined
      ? { remark: "Prompts are logged at DEBUG only." }
      : { text, bytes: encodeText(text).length };
  },
};
