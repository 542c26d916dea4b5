import { factsSection, noteSection } from "../../model/detail.ts";
import { asFields, asList, asText, type Fields } from "../../model/json.ts";
import { bad, measure, muted, phrase } from "../../model/phrase.ts";
import { StepFlag, StepKind } from "../../model/step.ts";
import type { StepView } from "../../model/step-view.ts";
import { encodeText } from "../../model/text.ts";
import { formatBytes } from "../../model/units.ts";
import type { Conversations, StepLabel } from "../format.ts";
import { describeArguments } from "../tool-call.ts";
import { alterations, crashName, explain } from "./summaries.ts";

function dataOf(fields: Fields): Fields {
  return asFields(fields.data);
}

function label(step: StepView): StepLabel {
  const data = dataOf(step.first);
  switch (step.kind) {
    case StepKind.Turn:
      // One whose start is not in the session is not counted, so it gets no number.
      return {
        name: step.has(StepFlag.UserTurn) ? `Run ${step.ordinal}` : "Part of a run",
        words: phrase(muted(data.promptPreview ?? "prompt not logged")),
      };
    case StepKind.Request:
      return {
        name: `Turn ${asText(data.turnIndex)}`,
        words: phrase(dataOf(step.last).toolResultCount === 0 && muted("a reply with no tools")),
      };
    case StepKind.Subagent: {
      const { exitCode = 0 } = dataOf(step.last);
      const badges = [
        data.background === true && muted("background"),
        exitCode !== 0 && bad(`exit ${asText(exitCode)}`),
      ];
      return { name: step.name, words: phrase(muted(data.task)), badges };
    }
    case StepKind.Span:
      return { name: crashName(step.name), words: phrase(muted(data.message)) };
    default: {
      const { isRedacted, cutFrom } = alterations(data);
      const badges = [isRedacted && muted("redacted by tallow"), cutFrom !== null && muted("cut by tallow")];
      return { name: step.name, words: phrase(muted(describeArguments(data.args))), badges };
    }
  }
}

export const sessions: Conversations = {
  nouns: { conversation: "session", turn: "run" },
  waitingTools: ["subagent"],
  label,
  explain(step) {
    if (step.kind === StepKind.Conversation) {
      const start = dataOf(step.latest("session start"));
      const { cwd, pid } = dataOf(step.latest("log start"));
      return factsSection("Session", {
        Id: step.name,
        Model: start.model,
        Folder: cwd,
        Process: pid,
        Tools: asList(start.tools).join(", "),
      });
    }
    const end = step.lastRow === step.firstRow ? {} : dataOf(step.last);
    return [
      ...noteSection(
        "Blocked",
        step.ending === "blocked" &&
          "Its turn ended and counted a result that was never logged: a hook or policy stopped the call.",
        "warn",
      ),
      ...explain({ data: { ...dataOf(step.first), result: end.result ?? dataOf(step.first).result } }),
      ...factsSection("Outcome", {
        "Exit code": end.exitCode,
        "Output size": measure(end.payloadBytes ?? end.contentLength, formatBytes),
        Images: end.imageBlocks || undefined,
        "Tool results": end.toolResultCount,
        "New messages": end.messageCount,
      }),
    ];
  },
  call(step) {
    const { args } = dataOf(step.first);
    const { isRedacted, cutFrom } = alterations({ args });
    return { args, isAltered: isRedacted || cutFrom !== null };
  },
  message(step, role) {
    if (role === "assistant") return { remark: "tallow does not log what the model wrote." };
    const data = dataOf(step.first);
    const text = asText(data.promptPreview);
    const isCut = alterations({ text }).cutFrom !== null;
    return isCut ? { text, remark: "Cut by tallow." } : { text, bytes: encodeText(text).length };
  },
};
