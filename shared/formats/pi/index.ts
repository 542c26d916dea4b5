import { asFields, asText, type Fields, type Json, omit, tryParseJson } from "../../model/json.ts";
import { dotted, measure, pairs } from "../../model/phrase.ts";
import { formatCount } from "../../model/units.ts";
import { jsonLines } from "../../scan/grammar.ts";
import type { LogFormat } from "../format.ts";
import { countLines, objectWith, scoreBy } from "../scoring.ts";
import { type Block, contentText, type Entry, textBlock } from "../transcript/entry.ts";
import { type Thread, threadAt } from "../transcript/thread.ts";
import { transcriptWords } from "../transcript/words.ts";
import { F } from "./fields.ts";
import { fold } from "./fold.ts";
import { places } from "./places.ts";

function blockOf(value: Json): Block {
  const block = asFields(value);
  if (block.type === "thinking") return { type: "thinking", text: asText(block.thinking) };
  if (block.type !== "toolCall") return textBlock(value);
  return { type: "call", id: asText(block.id), name: asText(block.name), args: block.arguments };
}

function noteOf(entry: Fields): string {
  const { command, output, exitCode } = asFields(entry.message);
  if (command !== undefined)
    return `${dotted(
      asText(command),
      measure(exitCode, (code) => `exit ${code}`),
    )}\n${asText(output)}`;
  if (entry.summary === undefined) return pairs(omit(entry, ["type", "id", "parentId", "timestamp"]));
  return dotted(
    measure(entry.tokensBefore, (tokens) => `from ${formatCount(tokens)} tokens`),
    asText(entry.summary),
  );
}

/** A provider's error may be JSON. */
function errorOf({ stopReason, errorMessage }: Fields): string | undefined {
  if (stopReason !== "error") return undefined;
  const { error, message, detail } = asFields(tryParseJson(asText(errorMessage)));
  return asText(asFields(error).message ?? message ?? detail) || asText(errorMessage);
}

function entryOf(entry: Fields): Entry {
  const message = asFields(entry.message);
  const content = message.content ?? entry.content;
  if (message.role === "toolResult") {
    const { toolCallId, isError } = message;
    return {
      blocks: [{ type: "result", id: asText(toolCallId), text: contentText(content), isError: isError === true }],
    };
  }
  const facts = {
    Model: message.model,
    Provider: message.provider,
    "Stop reason": message.stopReason,
    Folder: entry.cwd,
    "Forked from": entry.parentSession,
  };
  if (content === undefined && message.role !== "assistant") return { blocks: [], note: noteOf(entry), facts };
  return {
    blocks: Array.isArray(content) ? content.map(blockOf) : [textBlock(content)],
    error: errorOf(message),
    note: message.stopReason === "aborted" ? "interrupted" : undefined,
    facts,
  };
}

const ENTRY = objectWith(
  [["type", "session"], "cwd", "timestamp"],
  [["type", "message"], "(?:parentId|toolCallId|stopReason)"],
);
/** `--mode json` prints the same header, and then these. */
const STREAMED_EVENT = /^[ \t]*\{\s*"type"\s*:\s*"(?:agent_start|turn_start|message_(?:start|update|end))"/gm;

export const piSession: LogFormat<Thread> = {
  id: "pi",
  name: "pi",
  storage: "log",
  places,
  payloadKey: "message",
  score: (sample) => (countLines(sample, STREAMED_EVENT) > 0 ? 0 : scoreBy(sample, ENTRY, 88)),
  fields: Object.values(F),
  grammars: [jsonLines(Object.values(F), [F.type])],
  initialState: threadAt,
  fold,
  ...transcriptWords(entryOf, {
    title: (session) => asText(session.latestWithin("session info").name),
    waitingTools: ["subagent"],
  }),
};
