import { declareFields, field } from "../../scan/fields.ts";

export const F = declareFields({
  time: field("time", "at", "time"),
  /** pino-pretty prints the time of day only. */
  clock: field("clock", "clock"),
  level: field("tag", "level"),
  event: field("tag", "event"),
  requestId: field("hash", "id", "chatRequestId"),
  /** As a tag it would give each phase a shape of its own, and hide that a request's rows repeat what follows it. */
  phase: field("symbol", "phase"),
  session: field("symbol", "session"),
  outcome: field("tag", "outcome"),
  promptHash: field("hash", "promptHash"),
  stage: field("tag", "timelineStage"),
  plannerSource: field("tag", "plannerSource"),
  inputTokens: field("number", "inputTokens"),
  outputTokens: field("number", "outputTokens"),
  cacheRead: field("number", "cacheReadInputTokens"),
  cacheWrite: field("number", "cacheCreationInputTokens"),
  costUsd: field("number", "estimatedUsd"),
  totalDurationMs: field("number", "totalDurationMs"),
  toolName: field("symbol", "toolName"),
  toolOk: field("flag", "toolOk"),
  toolLatencyMs: field("number", "toolLatencyMs"),
  toolAttempts: field("number", "toolAttempts"),
  responseTimeMs: field("number", "responseTime"),
});

export const FAILED_OUTCOMES = new Set([
  "guardrail_failure",
  "repair_failed",
  "planner_exception",
  "planning_exhausted",
  "planning_refusal",
  "planning_incomplete",
  "planning_missing",
  "apply_pending_plan_error",
]);

/** The clue that a failed result leaves: the hash of its prompt, which spares reading it again to group it. */
export const FAILED_PROMPT = "failed prompt";
/** The same, for every other result. */
export const ANSWERED_PROMPT = "answered prompt";

/** How much of a prompt the server keeps in its telemetry. */
export const EXCERPT_LENGTH = 180;
