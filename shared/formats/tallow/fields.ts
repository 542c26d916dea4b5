import { declareFields, derived, field } from "../../scan/fields.ts";
import { hashText } from "../../scan/interner.ts";

const TASK = "Task: ";
/** tallow cuts both texts at 500, and the prompt's begins sooner. */
const COMPARED_TASK_LENGTH = 400;

function hashTask(task: string): number {
  return hashText(task.slice(0, COMPARED_TASK_LENGTH));
}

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
  task: derived(hashTask, "data.task"),
  /** Only the prompt of a sub-agent has one. */
  givenTask: derived(
    (prompt) => (prompt.startsWith(TASK) ? hashTask(prompt.slice(TASK.length)) : Number.NaN),
    "data.promptPreview",
  ),
  exitCode: field("number", "data.exitCode"),
});
