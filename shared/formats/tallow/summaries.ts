import { noteSection, type Section, textSection } from "../../model/detail.ts";
import { asFields, asList, asText, type Fields, printJson } from "../../model/json.ts";
import {
  bad,
  dotted,
  good,
  measure,
  muted,
  type Phrase,
  pairs,
  phrase,
  plain,
  sentence,
  strong,
} from "../../model/phrase.ts";
import { formatBytes, plural } from "../../model/units.ts";
import { argumentSections, describeArguments } from "../tool-call.ts";

const CUT_MARK = /…\[(\d+) chars\]/;

export function crashName(event: string): string {
  return sentence(event).replaceAll("_", " ");
}

function counted(data: Fields, key: string, noun: string): string {
  return measure(data[key], (count) => plural(count, noun));
}

export function summarize(fields: Fields, kind: string): Phrase {
  const data = asFields(fields.data);
  switch (kind) {
    case "log start":
      return phrase(plain(data.cwd), muted(dotted(`session ${asText(data.sessionId)}`, `pid ${asText(data.pid)}`)));
    case "session start":
      return phrase(strong(data.model), muted(`with ${plural(asList(data.tools).length, "tool")}`));
    case "shutdown":
      return phrase(plain(dotted(counted(data, "totalTurns", "turn"), counted(data, "totalToolCalls", "tool call"))));
    case "prompt":
      return phrase(plain(data.promptPreview));
    case "run end":
      return phrase(plain(counted(data, "messageCount", "new message")));
    case "turn start":
    case "turn end":
      return phrase(plain(dotted(`Turn ${asText(data.turnIndex)}`, counted(data, "toolResultCount", "tool"))));
    case "tool call":
      return phrase(strong(data.name), plain(describeArguments(data.args)));
    case "tool result": {
      const outcome = data.ok === false ? bad("failed") : data.ok === true && good("ok");
      return phrase(strong(data.name), outcome, muted(measure(data.payloadBytes ?? data.contentLength, formatBytes)));
    }
    case "model select":
      return phrase(plain(`${asText(data.previousModelId) || "none"} → ${asText(data.modelId)}`), muted(data.source));
    case "subagent start":
      return phrase(strong(data.agentType), plain(data.task), data.background === true && muted("in the background"));
    case "subagent stop":
      return phrase(
        strong(data.agentType),
        (data.exitCode === 0 ? good : bad)(`exit ${asText(data.exitCode)}`),
        plain(data.result),
      );
    case "exception":
    case "rejection":
      return phrase(bad(`${crashName(asText(fields.evt))}: ${asText(data.message)}`));
    default:
      return phrase(plain(pairs(data)));
  }
}

/** What tallow itself did to a record's values before it wrote them. */
export function alterations(data: Fields): { isRedacted: boolean; cutFrom: number | null } {
  const text = printJson(data);
  const cut = CUT_MARK.exec(text);
  return { isRedacted: text.includes('"[REDACTED]"'), cutFrom: cut && Number(cut[1]) };
}

export function explain(fields: Fields): Section[] {
  const { systemPromptPreview, ...data } = asFields(fields.data);
  const { isRedacted, cutFrom } = alterations(data);
  return [
    ...textSection("Prompt", data.promptPreview, "markdown"),
    ...(data.args === undefined ? [] : argumentSections(data.args)),
    ...textSection("Task", data.task, "markdown"),
    ...textSection("Result", data.result, "markdown"),
    ...textSection("Stack", data.stack, "code"),
    ...noteSection(
      "Redacted by tallow",
      isRedacted && "tallow wrote [REDACTED] in place of values whose keys look secret. The log does not hold them.",
    ),
    ...noteSection(
      "Cut by tallow",
      cutFrom !== null &&
        `tallow kept the first 500 of ${plural(cutFrom, "character")}. The log does not hold the rest.`,
    ),
  ];
}
