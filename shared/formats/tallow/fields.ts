import { declareFields, field } from "../../scan/fields.ts";

export const F = declareFields({
  time: field("time", "ts"),
  category: field("tag", "cat"),
  event: field("tag", "evt"),
  sessionId: field("symbol", "data.sessionId"),
  turnIndex: field("number", "data.turnIndex"),
  toolResultCount: field("number", "data.toolResultCount"),
  callId: field("hash", "data.toolCallId"),
  toolName: field("symbol", "data.name"),
  durationMs: field("number", "data.durationMs"),
  ok: field("flag", "data.ok"),
  agentId: field("hash", "data.agentId"),
  agentType: field("symbol", "data.agentType"),
  task: field("symbol", "data.task"),
  prompt: field("symbol", "data.promptPreview"),
  exitCode: field("number", "data.exitCode"),
});
