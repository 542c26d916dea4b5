// Inputs of unusual shape. Each writes at least so many megabytes, and returns 0 for a count that is not known.
import { appendFileSync, readFileSync } from "node:fs";
import { assistant, chattyDatabase, toolCall, user } from "../support/database.ts";
import { tallow, tallowSession } from "../support/logs.ts";
import { fixture } from "../support/scratch.ts";

function fill(path: string, megabytes: number, piece: (at: number) => string) {
  for (let at = 0, bytes = 0; bytes < megabytes * 1e6; ) {
    let block = "";
    while (block.length < 1e6) block += piece(at++);
    appendFileSync(path, block);
    bytes += block.length;
  }
  return 0;
}

const code = (lines: number) =>
  Array.from({ length: lines }, (_, at) => `  let value_${at} = parse("input", ${at})?;\n`).join("");

export const turn = (turnIndex: number, name = "bash", command = "make") =>
  tallow("tool/call", { toolCallId: "t", name, args: { command } }) +
  tallow("tool/result", { toolCallId: "t", name, ok: turnIndex % 50 > 0, durationMs: turnIndex % 3000 }) +
  tallow("turn/end", { turnIndex, toolResultCount: 1 }) +
  tallow("turn/start", { turnIndex: turnIndex + 1 });

/** Every fourth line has about 250 kB. */
export function writeLongLines(path: string, megabytes: number) {
  const script = code(6000);
  return fill(path, megabytes, (at) => (at % 20 ? "" : tallowSession(`s${at}`, "Go")) + turn(at, "bash", script));
}

export const writeTinyConversations = (path: string, megabytes: number) =>
  fill(path, megabytes, (at) => tallowSession(`s${at}`, `Task ${at}`) + turn(at));

export const writeOneConversation = (path: string, megabytes: number) =>
  fill(path, megabytes, (at) => (at > 0 ? "" : tallowSession("huge", "Huge")) + turn(at));

/** The collector's sample over and over, each time as new traces. */
export function writeSpans(path: string, megabytes: number) {
  const sample = readFileSync(fixture("otlp/collector.jsonl"), "utf8");
  return fill(path, megabytes, (at) =>
    sample.replace(/("(?:traceId|spanId|parentSpanId)":")\w{8}/g, `$1${at.toString(16).padStart(8, "0")}`),
  );
}

/** Saves a conversation of about 10 kB a turn, most of it the output of tools. */
export function saveConversation(save: ReturnType<typeof chattyDatabase>["save"], number: number, turns = 25) {
  const output = code(60);
  const call = (at: number) =>
    toolCall("read_file", { path: `src/${at}.rs` }, at % 60 ? { output } : { state: { Error: `no file ${at}.rs` } });
  const each = Array.from({ length: turns }, (_, at) => number * 100 + at * 3);
  save(
    `c${number}`,
    each.flatMap((at) => [user(`Explain src/${at}.rs`), assistant("It parses its input. ".repeat(50))]),
    each.flatMap((at) => [null, { items: [call(at), call(at + 1), call(at + 2)] }]),
    1_790_000_000 + number,
  );
}

export function writeDatabase(path: string, megabytes: number) {
  const { database, save } = chattyDatabase(path);
  const bytes = database.prepare("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").pluck();
  database.exec("CREATE INDEX idx_conversations_updated_at ON conversations (updated_at DESC)");
  database.pragma("synchronous = OFF");
  for (let number = 0; (bytes.get() as number) < megabytes * 1e6; number++) saveConversation(save, number);
  database.close();
  return 0;
}
