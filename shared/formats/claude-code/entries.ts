import { asFields, asList, asNumber, asText, type Fields, type Json, omit } from "../../model/json.ts";
import { dotted, measure, pairs } from "../../model/phrase.ts";
import { formatCount, formatDuration } from "../../model/units.ts";
import { type Block, contentText, type Entry, textBlock } from "../transcript/entry.ts";
import { DELEGATING_TOOLS, withoutEditorContext } from "./fields.ts";

const TAG = /<\/?(?:local-command-\w+|bash-\w+)>/g;
const ERROR_TAG = /<\/?tool_use_error>/g;

/** A prompt as the user typed it. */
function typed(text: string): string {
  const [name, args] = ["name", "args"].map((tag) => new RegExp(`<command-${tag}>([^<]*)`).exec(text)?.[1]);
  if (name !== undefined && text.startsWith("<command-")) return `${name} ${args ?? ""}`.trim();
  return text.startsWith("<") ? withoutEditorContext(text).replace(TAG, "") : text;
}

function callOf({ id, name, input }: Fields): Block {
  const agent = DELEGATING_TOOLS.includes(asText(name)) ? asText(asFields(input).subagent_type) : undefined;
  return { type: "call", id: asText(id), name: asText(name), args: input, agent };
}

function resultOf({ tool_use_id, content, is_error }: Fields): Block {
  const text = contentText(content);
  const isError = is_error === true;
  return { type: "result", id: asText(tool_use_id), text, isError, bare: isError ? text.replace(ERROR_TAG, "") : text };
}

function blockOf(value: Json): Block {
  const block = asFields(value);
  switch (block.type) {
    case "thinking":
    case "redacted_thinking":
      return { type: "thinking", text: asText(block.thinking) };
    case "tool_use":
      return callOf(block);
    case "tool_result":
      return resultOf(block);
    default:
      return textBlock(typed(contentText(value)));
  }
}

function systemNote(line: Fields): string {
  const { trigger, preTokens, postTokens } = asFields(line.compactMetadata);
  const sizes = [preTokens, postTokens].flatMap((tokens) => measure(tokens, formatCount) || []).join(" → ");
  const { error, status } = asFields(line.error);
  const cause = asFields(asFields(error).error ?? error).message ?? line.error;
  return dotted(
    typed(asText(line.content)),
    asText(trigger),
    sizes && `${sizes} tokens`,
    measure(line.durationMs, formatDuration),
    asText(status),
    asText(cause),
    asNumber(line.retryAttempt) !== null && `retry ${asText(line.retryAttempt)} of ${asText(line.maxRetries)}`,
  );
}

function noteOf(line: Fields): string {
  if (line.type === "system") return systemNote(line);
  const inner = asFields(line.attachment ?? line.data);
  if (inner.type === "queued_command") return contentText(inner.prompt);
  if (inner.type !== undefined)
    return dotted(asText(inner.type), asText(inner.hookName ?? inner.filename ?? inner.agentId));
  return pairs(omit(line, ["type", "sessionId", "timestamp", "snapshot", "leafUuid"]));
}

export function entryOf(line: Fields): Entry {
  const { content, model, stop_reason } = asFields(line.message);
  const facts = {
    Model: model,
    "Stop reason": stop_reason,
    Folder: line.cwd,
    Branch: line.gitBranch,
    Version: line.version,
  };
  if (content === undefined) return { blocks: [], note: noteOf(line), facts };
  const blocks = typeof content === "string" ? [blockOf(content)] : asList(content).map(blockOf);
  return { blocks, facts, error: line.isApiErrorMessage === true ? contentText(content) : undefined };
}
