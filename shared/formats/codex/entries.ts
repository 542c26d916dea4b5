import { asFields, asList, asText, type Fields, type Json, omit, tryParseJson } from "../../model/json.ts";
import { dotted, measure, pairs } from "../../model/phrase.ts";
import { formatCount, formatDuration } from "../../model/units.ts";
import { type Block, contentText, type Entry, textBlock } from "../transcript/entry.ts";
import { saysFailure } from "./fields.ts";

function argumentsOf(item: Fields): Json | undefined {
  const args = typeof item.arguments === "string" ? (tryParseJson(item.arguments) ?? item.arguments) : item.arguments;
  return args ?? item.input ?? item.action;
}

function outputOf({ output, stderr, result }: Fields): string {
  const text = contentText(
    output ?? (stderr || asFields(result).Err) ?? asFields(asFields(result).Ok).content ?? result,
  );
  const { output: inner, metadata } = asFields(text.startsWith("{") ? tryParseJson(text) : undefined);
  const exitCode = asFields(metadata).exit_code;
  if (typeof inner !== "string" || exitCode === undefined) return text;
  return exitCode === 0 ? inner : `Exit code: ${asText(exitCode)}\n${inner}`;
}

const PREAMBLE =
  /^(?:(?:Chunk ID|Wall time|Process|Exit code|Original token count|Total output lines|Script)\b.*\n)+Output:\s*/;

/** Of the lines before a command's output, only one that says how it failed is news. */
function withoutPreamble(text: string): string {
  return text
    .replace(PREAMBLE, (preamble) => {
      const exitCode = /(?:exited with code|Exit code:) (-?[1-9]\d*)/.exec(preamble)?.[1];
      if (exitCode !== undefined) return `Exit code ${exitCode}\n`;
      return /^(?:Script failed|Process running.*)\n/m.exec(preamble)?.[0] ?? "";
    })
    .trimEnd();
}

function callOf(item: Fields): Block {
  const name = asText(item.name) || asText(item.type).replace(/_call$/, "");
  const args = argumentsOf(item);
  const agent = name === "spawn_agent" ? asText(asFields(args).agent_type) : undefined;
  return { type: "call", id: asText(item.call_id), name, args, agent };
}

function blockOf(item: Fields): Block | undefined {
  const type = asText(item.type);
  if (type === "message") return textBlock(item.content);
  if (type === "reasoning") return { type: "thinking", text: contentText(asList(item.summary)) };
  if (type === "user_message") return textBlock(item.message);
  if (asFields(item.item).type === "UserMessage") return textBlock(asFields(item.item).content);
  if (type.endsWith("_call")) return callOf(item);
  const { Ok, Err } = asFields(item.result);
  const isFailedEnd = item.success === false || Err !== undefined || asFields(Ok).isError === true;
  if (!type.endsWith("_output") && !isFailedEnd) return undefined;
  const text = outputOf(item);
  const isError = isFailedEnd || saysFailure(text);
  return { type: "result", id: asText(item.call_id), text, isError, bare: withoutPreamble(text) };
}

const UNSHOWN_KEYS = "type record_type turn_id info rate_limits replacement_history instructions state".split(" ");

function noteOf(item: Fields): string {
  const used = asFields(asFields(item.info).last_token_usage ?? item.usage);
  const inner = asFields(item.item);
  const said = dotted(
    asText(inner.type),
    contentText(item.message ?? item.text ?? item.query ?? item.reason ?? inner.content ?? ""),
    asList(item.command).map(asText).join(" "),
    measure(item.exit_code, (code) => `exit ${code}`),
    measure(item.duration_ms, formatDuration),
    measure(used.input_tokens, (count) => `${formatCount(count)} in / ${measure(used.output_tokens, formatCount)} out`),
    asText(item.model),
    item.command === undefined && asText(item.cwd),
  );
  return said || pairs(omit(item, UNSHOWN_KEYS));
}

export function entryOf(line: Fields): Entry {
  const item = line.payload === undefined ? line : asFields(line.payload);
  const block = blockOf(item);
  if (block) return { blocks: [block] };
  const error = item.type === "error" ? item.message : (asFields(item.error).message ?? item.error);
  return {
    blocks: [],
    note: item.type === "error" ? undefined : noteOf(item),
    error: asText(error) || undefined,
    facts: {
      Folder: item.cwd,
      Version: item.cli_version,
      "Forked from": item.forked_from_id,
      "Parent thread": item.parent_thread_id,
    },
  };
}
