import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Slice } from "../../shared/scan/slice.ts";
import { SecretHints } from "../../shared/secrets/hints.ts";
import { findLeaks } from "../../shared/secrets/leaks.ts";
import { assistant, chattyDatabase, toolCall, user } from "../support/database.ts";
import { alarms, findingsAt, findingsIn, linesByRule } from "../support/findings.ts";
import { chatty, tallow, tallowSession } from "../support/logs.ts";
import { scratchFile } from "../support/scratch.ts";

const call = (args: object, { ok = false, durationMs = 5, name = "bash" } = {}) =>
  tallow("tool/call", { toolCallId: "t", name, args }) +
  tallow("tool/result", { toolCallId: "t", name, ok, durationMs });
const run = (...lines: string[]) =>
  tallowSession("s", "Go") + lines.join("") + tallow("turn/end", { turnIndex: 0 }) + tallow("agent/end");
const rulesIn = async (text: string) => alarms(await findingsIn(text)).map(({ rule }) => rule);

describe("a retry loop", () => {
  const make = call({ command: "make" });
  test.each([
    ["three alike", [make, make, make], ["retry_loop"]],
    ["two alike", [make, make], ["tool_error"]],
    ["other arguments", [make, make, call({ command: "make -j" })], ["tool_error"]],
    ["a success between", [make, make, call({}, { ok: true, name: "read" }), make], ["tool_error"]],
  ])("%s", async (_name, calls, rules) => {
    expect(await rulesIn(run(...calls))).toEqual(rules);
  });

  test("with redacted arguments only looks like one", async () => {
    const [{ message }] = await findingsIn(run(call({ key: "[REDACTED]" }).repeat(3)));
    expect(message).toMatch(/3 times.*only look identical/);
  });
});

test.each([
  ["10 s is not over 10 s", [10_000], false],
  ["with few others", [9000, 9000, 9000, 9000, 10_001], true],
  ["as slow as usual", [9000, 9000, 9000, 9000, 9000, 80_000], false],
  ["over ten times the median of the others", [1, 1, 1000, 9000, 9000, 10_001], true],
])("a slow tool: %s", async (_name, durations, isSlow) => {
  const calls = durations.map((durationMs) => call({}, { ok: true, durationMs }));
  expect(await rulesIn(run(...calls))).toEqual(isSlow ? ["slow_tool"] : []);
});

test("an open call is a notice until something proves that it never finished", async () => {
  const begun = tallowSession("s", "Go") + tallow("tool/call", { toolCallId: "t", name: "bash", args: {} });
  expect(linesByRule(await findingsIn(begun))).toEqual({ no_result_yet: [5], no_end_yet: [3] });
  expect(await rulesIn(begun + tallowSession("s", "Again"))).toEqual(["run_without_end", "tool_left_running"]);
});

describe("Chatty's log", () => {
  const LLM = "chatty_core::services::llm_service";
  const OPS = "chatty::chatty::controllers::app_controller::message_ops";
  const usage = (turn: number, read: number, write = 0) =>
    chatty(
      "INFO",
      LLM,
      `LLM completion call usage turn=${turn} input=${100 - read - write} cache_read=${read} cache_write=${write} output=1`,
    );
  const segment = (tool: number, before: number, cursor: number, message = 1) =>
    chatty(
      "TRACE",
      "chatty_gpui::render::message",
      `interleave_segment: tool call event="interleave_segment" msg_index=${message} tool_idx=${tool} tool_name=t text_before_len=${before} last_text_end=${cursor}`,
    );
  const rest = (cursor: number, length: number) =>
    chatty(
      "TRACE",
      "chatty_gpui::render::message",
      `interleave_segment: remaining text after last tool call event="interleave_segment" msg_index=1 kind="remaining" last_text_end=${cursor} full_content_len=${length}`,
    );
  const stop = chatty("DEBUG", OPS, "stop_stream called conv_id=c");

  test.each([
    ["a cold first request", usage(1, 0, 90) + usage(2, 50), []],
    ["a provider with no cache", usage(1, 0) + usage(2, 0), []],
    ["one cold request among warm ones", usage(2, 99) + usage(3, 49) + usage(4, 99), ["low_cache_hit_rate"]],
    [
      "new passes, other messages and parallel calls",
      segment(2, 9, 9) + rest(9, 20) + segment(0, 9, 0) + segment(2, 9, 9) + segment(3, 4, 0, 3) + rest(0, 5),
      [],
    ],
    ["an overlap in the remaining text", segment(0, 9, 0) + rest(3, 20), ["overlap"]],
    [
      "a regression, which is no overlap",
      segment(0, 9, 0) + segment(1, 4, 9) + segment(2, 12, 9),
      ["text_before_regressed"],
    ],
    ["a cursor past the end", segment(0, 9, 0) + rest(9, 5), ["cursor_past_end"]],
    ["a Stop that worked", stop + chatty("DEBUG", OPS, "StreamManager: stream ended conv_id=c status=Cancelled"), []],
    ["a Stop that did nothing", stop + usage(1, 0), ["ignored_stop"]],
    ["a provider's error", chatty("ERROR", OPS, "Stream error error=401 bad key conv_id=c"), ["stream_error"]],
  ])("%s", async (_name, text, rules) => {
    expect(await rulesIn(text)).toEqual(rules);
  });
});

test("browser output is a notice only where problems were left out", async () => {
  const path = scratchFile("conversations.db");
  const { database, save } = chattyDatabase(path);
  const items = [25, 20].map((errors) =>
    toolCall("browser_console", {}, { output: JSON.stringify({ errors, problems: Array(20).fill("x") }) }),
  );
  save("c", [user("Look"), assistant("Done")], [null, { items }]);
  database.close();
  expect(await findingsAt(path)).toMatchObject([
    { rule: "browser_dump", count: 1, evidence: [{ item: 0 }], message: expect.stringContaining("25 problems") },
  ]);
});

test("a stripped prop is found in the site's own form too", async () => {
  const [finding] = await findingsIn(
    "Planner generated an unsupported prop; stripped before apply\n  {\n    blockType: 'Hero',\n    propName: 'title',\n    allowedProps: [ 'heading', 'cta' ]\n  }\n",
  );
  expect(finding).toMatchObject({
    rule: "prop_stripped",
    lines: [1],
    message: expect.stringContaining("heading, cta"),
  });
});

describe("a secret in the clear", () => {
  const LEAKS = [
    "DB_PASSWORD=hunter22",
    '"apiKey":"abc123def456"',
    "Authorization: Bearer abc.123-xyz",
    "postgres://app:s3cretpw@db/app",
    `ghp_${"a1".repeat(15)}`,
    `sk-${"A1".repeat(12)}`,
    "mysql -u root -ps3cret1",
    "https://x.test/a?sig=0123456789abcdef",
    "<password>s3cret99</password>",
    "deploy --token abc123xyz",
    "aws_secret_access_key abc123xyz",
    "env['API_KEY'] = 'abc123xyz'",
    String.raw`{\"secret\" : \"abc123xyz\"}`,
    String.raw`one\npwd=s3cret99`,
  ];

  test.each(LEAKS)("%s", async (text) => {
    expect(await findingsIn(`2026-03-01 12:00:00 INFO fine\n2026-03-01 12:00:01 INFO ${text}\n`)).toMatchObject([
      { rule: "leaked_secret", lines: [2] },
    ]);
  });

  test.each(LEAKS)("%s, with a colour code after any of its characters", async (text) => {
    const coloured = [...text].join("\x1b[m\x1b[K");
    expect(await rulesIn(`2026-03-01 12:00:00 INFO fine\n2026-03-01 12:00:01 INFO ${coloured}\n`)).toEqual([
      "leaked_secret",
    ]);
  });

  test.each([
    "apiKey: process.env.API_KEY",
    "password = getPassword()",
    "password: required",
    "token=<your-token>",
    "SECRET=$SECRET_1",
    '"maxTokens":200000',
    "password=[REDACTED]",
    '"check:secrets": "node scripts/check.js --all"',
    '"jsonwebtoken": "^9.0.2", "next-auth": ">=4.24.5 <5", "cookie": "1.0.0-rc.1"',
    "so `env.API_KEY = undefined` stores text",
    "apiKey = process.env.API_KEY!;",
    "secret = config?.secret2",
    "API_KEY=sk-ant-api03-xxxxxxxxxxxxxxxx",
    "credentials = keys/service-2.json",
    `"encrypted_content":"${"gA1b".repeat(40)}_sk-${"A1".repeat(40)}"`,
  ])("%s is none", (text) => expect(findLeaks(text)).toEqual([]));

  test("is never missed by the look at its bytes, wherever it stands", async () => {
    const hints = new SecretHints();
    const filler = fc.string({ unit: fc.constantFrom(...'ab ke:"') });
    const property = fc.property(filler, fc.constantFrom(...LEAKS), filler, (before, leak, after) => {
      const slice = Slice.of(`${before} ${leak} ${after}`);
      return hints.isIn(slice, 0, slice.end);
    });
    await fc.assert(property, { seed: 5, numRuns: 1000 });
  });
});

test("a turn's end that may be another process's does not prove a call unfinished", async () => {
  const begun = tallowSession("a", "Go") + tallow("tool/call", { toolCallId: "t", name: "bash", args: {} });
  const ends = tallow("turn/end", { turnIndex: 0, toolResultCount: 0 }).repeat(2);
  expect(await rulesIn(begun + ends)).toEqual(["tool_left_running"]);
  expect(await rulesIn(begun + tallowSession("b", "Too") + ends)).toEqual([]);
});

test("collapsed findings name the slowest call, and do not pass one failure off as all", async () => {
  const slow = [11_000, 59_000].map((durationMs) => call({ command: `sleep ${durationMs}` }, { ok: true, durationMs }));
  const failed = ["a", "b"].map((path) => call({ path }, { name: "read" }));
  expect((await findingsIn(run(...slow, ...failed))).map(({ message }) => message)).toEqual([
    expect.stringContaining("“sleep 59000” took 59.0 s, the longest of 2"),
    expect.stringContaining("read failed 2 times, first on “a”"),
  ]);
});

test("a search for a secret's name is no secret", async () => {
  expect(await rulesIn(run(call({ command: 'grep -r "password=" src2/' }, { ok: true })))).toEqual([]);
});

test("a leak is quoted where it stands, not at a harmless value that is masked before it", async () => {
  const [{ message }] = await findingsIn(
    `password=required ${"and so on ".repeat(9)}OPENAI_API_KEY=sk-Ab3dEf6hIj9kLm2nOp5q\n`,
  );
  expect(message).toContain("OPENAI_API_KEY=[hidden]”");
});

test("a secret in a database is found though its sign is escaped", async () => {
  const { path, save } = chattyDatabase();
  save("a", String.raw`[{"role":"user","content":"run with api_key\u003da1B2c3D4e5F6g7H8"}]`);
  save("b", [user("Hello")]);
  expect((await findingsAt(path)).map(({ rule }) => rule)).toContain("leaked_secret");
});
