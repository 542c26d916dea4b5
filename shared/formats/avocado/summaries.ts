import { type Section, textSection } from "../../model/detail.ts";
import { asFields, asList, asText, type Fields, omit, toNumber } from "../../model/json.ts";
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
  strong,
  warn,
} from "../../model/phrase.ts";
import { formatCompact, formatDuration } from "../../model/units.ts";
import { FAILED_OUTCOMES } from "./fields.ts";

export function spaced(name: Fields[string]): string {
  return asText(name).replaceAll("_", " ");
}

export function describePlan(fields: Fields): string {
  const operations = asList(fields.opTypes).map(asText).join(", ");
  const tokens = fields.totalTokens ? measure(fields.totalTokens, (count) => `${formatCompact(count)} tokens`) : "";
  return dotted(operations || spaced(fields.intent), spaced(fields.plannerTier), tokens);
}

export function describeReason(fields: Fields): string {
  return dotted(spaced(fields.reasonCategory), asText(fields.reason));
}

function summarizePhase(fields: Fields): Phrase {
  const { phase, outcome } = fields;
  switch (phase) {
    case "received":
      return phrase(
        plain(fields.promptExcerpt ?? `Prompt ${asText(fields.promptHash)}`),
        muted(`on ${asText(fields.effectiveSlug)}`),
      );
    case "milestone":
      return phrase(
        plain(spaced(fields.timelineStage)),
        muted(measure(fields.totalDurationMs, (ms) => `at ${formatDuration(ms)}`)),
      );
    case "tool_call":
      return phrase(
        strong(fields.toolName),
        fields.toolOk === false ? bad("failed") : good("ok"),
        muted(spaced(fields.toolErrorCode)),
      );
    case "result": {
      const tone = FAILED_OUTCOMES.has(asText(outcome)) ? bad : outcome === "applied" ? good : strong;
      return phrase(
        tone(spaced(outcome)),
        plain(describeReason(fields) || asList(fields.opTypes).map(asText).join(", ")),
        muted(fields.promptExcerpt),
      );
    }
    case "plan_attempt_failed":
    case "plan_apply_failed":
      return phrase(warn(spaced(outcome)), plain(describeReason(fields)));
    default:
      return phrase(
        plain(describePlan(fields) || describeReason(fields) || spaced(outcome ?? phase)),
        muted(fields.modelUsed),
      );
  }
}

const ENVELOPE = ["level", "time", "clock", "pid", "hostname", "msg", "event", "chatRequestId"];

export function summarize(fields: Fields): Phrase {
  if (fields.phase !== undefined) return summarizePhase(fields);
  const { event, msg } = fields;
  if (event === "chat_pipeline_start" || event === "chat_pipeline_status") return phrase(plain(fields.message));
  if (event === "planner_hallucinated_prop") {
    return phrase(
      strong(`${asText(fields.blockType)}.${asText(fields.propName)}`),
      warn("stripped before apply"),
      muted(fields.blockId),
    );
  }
  const { method, url } = asFields(fields.req);
  if (method) return phrase(strong(method), plain(url), muted(fields.reqId));
  const { statusCode } = asFields(fields.res);
  if (statusCode)
    return phrase((toNumber(statusCode) >= 400 ? bad : good)(statusCode), plain(msg), muted(fields.reqId));
  return phrase(plain(msg), muted(pairs(omit(fields, ENVELOPE))));
}

export function explain(fields: Fields, kind: string): Section[] {
  return [
    ...textSection("Reason", fields.reason ?? fields.error, "plain"),
    ...textSection("Prompt", kind === "prompt" ? fields.message : fields.promptExcerpt, "plain"),
    ...textSection("Stack", asFields(fields.err).stack, "code"),
  ];
}
