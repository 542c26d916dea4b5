import { once } from "node:events";
import { appendFileSync, readdirSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { startTurnscope, turnscope } from "../support/cli.ts";
import { fileWith, textOf } from "../support/engine.ts";
import { tallow } from "../support/logs.ts";
import { copyOf, fixture, isolatedEnv, scratchFile, scratchFolder } from "../support/scratch.ts";

const FAULTS = fixture("tallow/faults.log");

test("summary prints the documented keys, from a file or standard input", () => {
  const expected = {
    format: "tallow",
    records: 137,
    unparsed: 0,
    levels: { trace: 0, debug: 0, info: 125, warn: 0, error: 12, fatal: 0 },
    conversations: 7,
    userTurns: 9,
    toolCalls: 21,
    failedToolCalls: 8,
    tokens: { input: null, cacheRead: null, cacheWrite: null, output: null },
  };
  expect(turnscope(["summary", FAULTS, "--json"]).json()).toEqual(expected);
  const env = isolatedEnv();
  expect(turnscope(["summary", "-", "--json"], textOf("tallow/faults.log"), env).json()).toEqual(expected);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  expect(turnscope(["summary", FAULTS]).stdout).toMatch(/Tool calls +21, 8 failed/);
  expect(turnscope(["summary", FAULTS, "--json", "--format", "jsonl"]).json()).toMatchObject({
    format: "jsonl",
    records: 137,
    toolCalls: 0,
  });
});

test("query prints events, their tail or their count", () => {
  expect(turnscope(["query", FAULTS, "line:6", "--json"]).json()).toMatchObject({
    line: 6,
    time: "2027-01-02T07:12:33.308Z",
    level: "error",
    kind: "tool result",
    summary: "read failed 85 B",
    fields: { cat: "tool", data: { ok: false } },
  });
  expect(
    turnscope(["query", FAULTS, "--tail", "2", "--json"])
      .objects()
      .map(({ line }) => line),
  ).toEqual([136, 137]);
  expect(turnscope(["query", FAULTS, "-level:info", "--count"]).stdout).toBe("12\n");
  expect(turnscope(["query", FAULTS, "line:44"]).stdout).toContain("Bearer [hidden]");
  expect(turnscope(["query", FAULTS, "line:44", "--show-secrets"]).stdout).toContain("Bearer EXAMPLE");
});

test("trace lists conversations, and prints one by the start of its id", () => {
  const database = copyOf("chatty/db/conversations.db");
  expect(turnscope(["trace", database, "--json"]).json()[2]).toMatchObject({
    id: "b869135c-ede2-4c2e-ace9-33e185239574",
    title: "Checkout page errors",
    exchanges: 2,
    toolCalls: 4,
  });
  const tree = turnscope(["trace", database, "c42b", "--json"]).json();
  expect(tree).toMatchObject({ kind: "conversation", name: "Missing rows in the import" });
  expect(
    tree.children[1].children[1].children.map(({ kind, name, status, durationMs }) => [kind, name, status, durationMs]),
  ).toEqual([
    ["tool", "write_file", "failed", null],
    ["tool", "shell_execute", "failed", null],
    ["approval", "Approval", "ok", null],
  ]);
});

test("overlay prints a line's state as the app does, and a stored conversation's", () => {
  const log = fixture("chatty/logs/desktop-faults.log");
  expect(turnscope(["overlay", log, "--line", "14"]).stdout).toContain(
    "  [1] Assistant  s=1 m=1 ti=0 c=0  trace=live\n",
  );
  expect(turnscope(["overlay", log, "--line", "14", "--json"]).json()).toMatchObject({
    visible: 1,
    total: 2,
    filtered: 1,
    awaiting: true,
    skeleton: true,
  });
  expect(
    turnscope(["overlay", copyOf("chatty/db/conversations.db"), "--conversation", "c42b7170", "--json"]).json().rows[3],
  ).toEqual({ index: 3, role: "Assistant", s: 0, m: 1, ti: 3, c: 126, trace: "open" });
});

test("an empty file is an empty source", () => {
  expect(turnscope(["summary", fileWith(""), "--json"]).json()).toMatchObject({
    records: 0,
    unparsed: 0,
    conversations: 0,
  });
  expect(turnscope(["query", fileWith("")])).toMatchObject({ status: 0, stdout: "" });
  expect(turnscope(["trace", fileWith(""), "--json"]).json()).toEqual([]);
});

function foreignDatabase() {
  const path = scratchFile("other.db");
  new Database(path).exec("CREATE TABLE conversations (id, body)").close();
  return path;
}

test.each<[string, () => string[]]>([
  ["no such file", () => ["summary", scratchFile()]],
  ["binary file", () => ["summary", fileWith(Uint8Array.from({ length: 4000 }, (_, at) => at * 37))]],
  ["is not Chatty's", () => ["trace", foreignDatabase()]],
  ["is damaged", () => ["trace", fileWith(`SQLite format 3\0${"x".repeat(5000)}`)]],
  ['unknown zone "Mars/Olympus"', () => ["summary", FAULTS, "--zone", "Mars/Olympus"]],
  ["folder holds no logs", () => ["query", scratchFolder()]],
  ['unknown format "nope"', () => ["summary", FAULTS, "--format", "nope"]],
  ["whole number", () => ["query", FAULTS, "--tail", "-1"]],
  ["unknown option", () => ["query", FAULTS, "--tial"]],
  ["never closed", () => ["query", FAULTS, "(a"]],
  ["no conversation", () => ["trace", FAULTS, "zzz"]],
  ["RUST_LOG=", () => ["overlay", fixture("chatty/logs/chatty-tui.log"), "--line", "3"]],
])("a fault gets one line that says %j, and exit 2", (words, args) => {
  const { status, stdout, stderr } = turnscope(args());
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^turnscope: .*\n$/);
  expect(stderr).toContain(words);
});

test("text from a log cannot command the terminal, and long ids stay exact", () => {
  const log = fileWith('{"msg":"a\\u001b]0;title\\u0007\\u009b2Jb","id":9007199254740993}\n');
  for (const flags of [[], ["--json"]]) {
    const { stdout } = turnscope(["query", log, ...flags]);
    expect([...stdout.trimEnd()].filter((character) => character < " " || character === "\x9b")).toEqual([]);
    expect(stdout).toContain("9007199254740993");
  }
});

test("--follow prints what is there, then each whole line once, through truncation", async () => {
  const path = scratchFile();
  const command = startTurnscope(["query", path, "cat:turn", "--follow", "--json"]);
  const printed = () => command.objects().map(({ summary }) => summary);
  await expect.poll(() => command.output.stderr).toContain("waiting for");
  const half = tallow("turn/start", { turnIndex: 1 });
  writeFileSync(path, tallow("turn/start", { turnIndex: 0 }) + tallow("agent/end") + half.slice(0, 60));
  await expect.poll(printed).toEqual(["Turn 0"]);
  appendFileSync(path, half.slice(60));
  await expect.poll(printed).toEqual(["Turn 0", "Turn 1"]);
  writeFileSync(path, tallow("turn/start", { turnIndex: 2 }));
  await expect.poll(printed).toEqual(["Turn 0", "Turn 1", "Turn 2"]);
});

test("--follow on standard input prints as lines come, and ends with it", async () => {
  const command = startTurnscope(["query", "-", "--follow", "--json"]);
  command.child.stdin.write("one\n");
  await expect.poll(() => command.objects().length).toBe(1);
  command.child.stdin.end("two");
  expect(await once(command.child, "close")).toEqual([0, null]);
  expect(command.objects().map(({ summary }) => summary)).toEqual(["one", "two"]);
});

test("a reader that leaves early is no fault", async () => {
  const command = startTurnscope(["query", fileWith(textOf("tallow/faults.log").repeat(300))]);
  await once(command.child.stdout, "data");
  command.child.stdout.destroy();
  expect(await once(command.child, "close")).toEqual([0, null]);
  expect(command.output.stderr).toBe("");
});
