import { factsSection, noteSection, type Section, textSection } from "../../model/detail.ts";
import { asNumber, asText, type Fields } from "../../model/json.ts";
import { dotted, measure, muted, phrase, sentence } from "../../model/phrase.ts";
import { StepKind } from "../../model/step.ts";
import type { StepView } from "../../model/step-view.ts";
import { encodeText } from "../../model/text.ts";
import { formatBytes, formatDuration } from "../../model/units.ts";
import type { Conversations, MessageText, StepLabel } from "../format.ts";
import { debugPanel } from "./debug-panel.ts";
import { EXCERPT_LENGTH } from "./fields.ts";
import { kindOf } from "./fold.ts";
import { describePlan, describeReason, spaced } from "./summaries.ts";

function promptOf(request: StepView): MessageText {
  const { event, message, promptExcerpt, promptLength, promptHash } = request.first;
  const text = event === "chat_pipeline_start" ? message : promptExcerpt;
  if (typeof text !== "string")
    return { remark: `The prompt is not in this log${promptHash ? `; its hash is ${asText(promptHash)}` : ""}.` };
  const length = asNumber(promptLength) ?? 0;
  if (length > EXCERPT_LENGTH) return { text, remark: `The first ${EXCERPT_LENGTH} of ${length} characters.` };
  return { text, bytes: encodeText(text).length };
}

function label(step: StepView): StepLabel {
  const fields = step.first;
  switch (step.kind) {
    case StepKind.Request: {
      const { text, remark } = promptOf(step);
      return { name: `Request ${step.ordinal}`, words: phrase(muted(text ?? remark)) };
    }
    case StepKind.Tool:
      return { name: step.name, words: phrase(muted(spaced(fields.toolErrorCode))) };
    case StepKind.Span:
      return {
        name: sentence(spaced(step.name)),
        words: phrase(muted(measure(fields.totalDurationMs, (ms) => `at ${formatDuration(ms)}`))),
      };
    default: {
      const name = step.name === "plan_attempt_failed" ? spaced(fields.outcome) : kindOf(step.name);
      return { name: sentence(name), words: phrase(muted(describeReason(fields) || describePlan(fields))) };
    }
  }
}

function explainRequest(request: StepView): Section[] {
  const own = [request.latest("received"), request.latest("result")];
  const rows: Fields[] = [own[0], ...request.children().map(({ first }) => first), own[1]];
  const stripped = [...request.records("prop stripped")].map(
    (row) => `${asText(row.blockType)}.${asText(row.propName)}`,
  );
  return [
    ...textSection("Prompt", promptOf(request).text, "plain"),
    ...noteSection(
      "No result",
      request.ending === "no result" &&
        "It ended without a result row, as information and advice answers, blocked edits and provider errors all do.",
    ),
    ...noteSection("Props stripped before apply", stripped.reverse().join(", "), "warn"),
    ...textSection("Debug panel", debugPanel(rows, request.latest("prompt")), "code"),
  ];
}

export const sessions: Conversations = {
  nouns: { conversation: "session", turn: "request" },
  title: ({ name }) => name,
  label,
  explain(step) {
    if (step.kind === StepKind.Conversation) return factsSection("Session", { Id: step.name });
    if (step.kind === StepKind.Request) return explainRequest(step);
    const fields = step.first;
    return [
      ...textSection("Reason", fields.reason, "plain"),
      ...factsSection("Details", {
        Outcome: fields.outcome,
        Category: fields.reasonCategory,
        "Error code": fields.toolErrorCode,
        Attempts: fields.toolAttempts ?? fields.planningAttempts,
        Plan: describePlan(fields),
        Model: dotted(asText(fields.modelUsed), asText(fields.plannerSource)),
        "Context sent": measure(fields.contextPackBytes, formatBytes),
        "Block contracts": dotted(asText(fields.contractBlockCount), asText(fields.contractMode)),
      }),
    ];
  },
  errorOf: ({ first }) => spaced(first.toolErrorCode),
  message(request, role) {
    if (role === "user") return promptOf(request);
    const result = request.latest("result");
    const outcome = dotted(spaced(result.outcome), describeReason(result) || describePlan(result));
    return { remark: outcome ? `The reply is not logged. Outcome: ${outcome}` : "No result was logged." };
  },
};
