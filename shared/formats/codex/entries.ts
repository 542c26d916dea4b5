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
  const text = contentText(output ?? (stderr || asFields(result).Err) ?? result);
  const { output: inner, metadata } = asFields(text.startsWith("{") ? tryParseJson(text) : undefined);
  const exitCode = asFields(metadata).exit_code;
  return typeof inner === "string" && exitCode !== undefined
    ? `${exitCode === 0 ? "" : `Exit code: ${asText(exitCode)}\n`}${inner}`
    : text;
}

function blockOf(item: Fields): Block | undefined {
  const type = asText(item.type);
  const id = asText(item.call_id);
  if (type === "message") return textBlock(item.content);
  if (type === "reasoning") return { type: "thinking", text: contentText(asList(item.summary)) };
  if (type === "user_message") return textBlock(item.message);
  if (asFields(item.item).type === "UserMessage") return textBlock(asFields(item.item).content);
  if (type.endsWith("_call"))
    return { type: "call", id, name: asText(item.name) || type.replace(/_call$/, ""), args: argumentsOf(item) };
  const isFailedEnd = item.success === false || asFields(item.result).Err !== undefined;
  if (!type.endsWith("_output") && !isFailedEnd) return undefined;
  const text = outputOf(item);
  return { type: "result", id, text, isError: isFailedEnd || saysFailure(text) };
}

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
  return (
    said ||
    pairs(
      omit(item, [
        "type",
        "record_type",
        "turn_id",
        "info",
        "rate_limits",
        "replacement_history",
        "instructions",
        "state",
      ]),
    )
  );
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
