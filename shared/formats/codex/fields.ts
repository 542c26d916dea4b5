import { asFields, tryParseJson } from "../../model/json.ts";
import { declareFields, derived, type FieldSpec, field } from "../../scan/fields.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";

const EXIT_LINE = /^(?:Process exited with code|Exit code:) (?!0$)-?\d+$/m;
const FAILED_START = /^(?:Script failed|[a-z][\w.-]* failed\b|apply_patch verification failed)/;
const INJECTED = /^\s*(?:<(?:environment_context|user_instructions|turn_aborted)>|# AGENTS\.md instructions)/;

/** A result has no flag for this. */
export function saysFailure(output: string): boolean {
  const exitCode = output.startsWith("{") && asFields(asFields(tryParseJson(output)).metadata).exit_code;
  if (typeof exitCode === "number") return exitCode !== 0;
  return FAILED_START.test(output) || EXIT_LINE.test(output.split("Output:", 1)[0]);
}

/** The oldest files have the items without their envelope. */
function inItem(type: FieldSpec["type"], path: string): FieldSpec {
  return field(type, `payload.${path}`, path);
}

function inUsage(key: string): FieldSpec {
  return field("number", `payload.info.last_token_usage.${key}`, `payload.usage.${key}`);
}

function inTotal(key: string): FieldSpec {
  return field("number", `payload.info.total_token_usage.${key}`);
}

export const F = declareFields({
  time: field("time", "timestamp"),
  type: field("tag", "type", "record_type"),
  payloadType: field("tag", "payload.type"),
  itemType: field("tag", "payload.item.type"),
  id: inItem("symbol", "id"),
  forkedFrom: field("hash", "payload.forked_from_id"),
  parentThread: field("symbol", "payload.parent_thread_id", "payload.source.subagent.thread_spawn.parent_thread_id"),
  runId: field("hash", "payload.turn_id"),
  model: field("tag", "payload.model"),
  role: inItem("tag", "role"),
  isInjected: derived((text) => Number(INJECTED.test(text)), "payload.content.*.text", "content.*.text"),
  callId: inItem("hash", "call_id"),
  toolName: inItem("symbol", "name"),
  hasFailed: derived((text) => Number(saysFailure(text)), "payload.output", "output"),
  partFailed: derived((text) => Number(saysFailure(text)), "payload.output.*.text", "output.*.text"),
  succeeded: field("flag", "payload.success"),
  error: field("hash", "payload.result.Err", "payload.error", "payload.error.message"),
  isToolError: field("flag", "payload.result.Ok.isError"),
  durationMs: field("number", "payload.duration_ms"),
  rolledBack: field("number", "payload.num_turns"),
  responseId: field("hash", "payload.response_id"),
  input: inUsage("input_tokens"),
  cached: inUsage("cached_input_tokens"),
  cacheWrite: inUsage("cache_write_input_tokens"),
  output: inUsage("output_tokens"),
  totalInput: inTotal("input_tokens"),
  totalCached: inTotal("cached_input_tokens"),
  totalCacheWrite: inTotal("cache_write_input_tokens"),
  totalOutput: inTotal("output_tokens"),
});

/** The oldest header has no type. */
export function typeOf(record: ScannedRecord): string {
  return record.text(F.payloadType) || record.text(F.type) || "session_meta";
}
