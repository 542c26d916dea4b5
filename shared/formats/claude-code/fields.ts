import { declareFields, derived, field } from "../../scan/fields.ts";
import { hashText } from "../../scan/interner.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";

/** What a `user` line is, by how its text begins. Any other text gives a hash, which is not negative. */
export const Said = {
  Interrupt: -1,
  LocalOutput: -2,
  Shell: -3,
  Notification: -4,
  Command: -5,
  EditorContext: -6,
} as const;

const BEGINNINGS: [RegExp, number][] = [
  [/^\[Request interrupted/, Said.Interrupt],
  [/^<local-command-/, Said.LocalOutput],
  [/^<bash-/, Said.Shell],
  [/^<task-notification>/, Said.Notification],
  [/^<command-(?:name|message)>/, Said.Command],
];
const EDITOR_CONTEXT = /^(?:<(ide_\w+)>[\s\S]*?<\/\1>\s*)+/;
const HASHED_LENGTH = 200;
const UNHASHED = 1;

export function withoutEditorContext(text: string): string {
  return text.startsWith("<ide_") ? text.replace(EDITOR_CONTEXT, "") : text;
}

function kindOfText(whole: string): number {
  const text = whole.trimStart();
  if (text === "") return Number.NaN;
  if (text.startsWith("<ide_") && withoutEditorContext(text) === "") return Said.EditorContext;
  const said = /^[<[]/.test(text) ? BEGINNINGS.find(([pattern]) => pattern.test(text))?.[1] : undefined;
  return said ?? hashText(`${text.length} ${text.slice(0, HASHED_LENGTH)}${text.slice(-HASHED_LENGTH)}`);
}

/** Long answers are much of a transcript, and nothing is ever looked up by their hash. */
function plainText(opening: string): number | undefined {
  return /^\s*[^\s<[]/.test(opening) ? UNHASHED : undefined;
}

export const F = declareFields({
  time: field("time", "timestamp"),
  type: field("tag", "type"),
  subtype: field("tag", "subtype", "attachment.type", "data.type"),
  uuid: field("hash", "uuid"),
  parent: field("hash", "parentUuid"),
  session: field("symbol", "sessionId"),
  isSidechain: field("flag", "isSidechain"),
  agent: field("hash", "agentId"),
  isMeta: field("flag", "isMeta"),
  isCompactSummary: field("flag", "isCompactSummary"),
  isApiError: field("flag", "isApiErrorMessage"),
  response: field("hash", "message.id"),
  model: field("tag", "message.model"),
  stopReason: field("tag", "message.stop_reason"),
  input: field("number", "message.usage.input_tokens"),
  cacheRead: field("number", "message.usage.cache_read_input_tokens"),
  cacheWrite: field("number", "message.usage.cache_creation_input_tokens"),
  hourWrite: field("number", "message.usage.cache_creation.ephemeral_1h_input_tokens"),
  output: field("number", "message.usage.output_tokens"),
  costUsd: field("number", "costUSD"),
  said: derived(kindOfText, "message.content", "attachment.prompt"),
  isRejected: derived(
    (text) => Number(/^(?:Error: )?(?:User rejected|The user doesn't want)/.test(text)),
    "toolUseResult",
  ),
  startedAgent: field("hash", "toolUseResult.agentId", "data.agentId"),
  progressOf: field("hash", "parentToolUseID"),
  blockType: field("tag", "message.content.*.type"),
  blockSaid: { ...derived(kindOfText, "message.content.*.text"), glance: plainText },
  givenPrompt: derived(kindOfText, "message.content.*.input.prompt"),
  callId: field("hash", "message.content.*.id", "message.content.*.tool_use_id"),
  toolName: field("symbol", "message.content.*.name"),
  isError: field("flag", "message.content.*.is_error"),
});

/** What a `user` line says: editor context counts only where it stands alone. */
export function saidIn(record: ScannedRecord): number {
  let said = record.number(F.said);
  for (let position = 0; position < record.itemCount; position++)
    if (Number.isNaN(said) || said === Said.EditorContext) said = record.item(position).number(F.blockSaid) || said;
  return said;
}

export const DELEGATING_TOOLS = ["Task", "Agent"];
