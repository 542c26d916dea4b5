import { appendFileSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fitted, MAX_RESULT_LENGTH } from "../../electron/cli/mcp/bounds.ts";
import { turnscope } from "../support/cli.ts";
import { connectMcp } from "../support/mcp.ts";
import { copyOf, fixture, isolatedEnv, scratchFile, scratchFolder } from "../support/scratch.ts";
import { HOUR_MS, plant, plantSession } from "../support/transcripts.ts";

const FAULTS = fixture("tallow/faults.log");
const jsonLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const logOf = (records: object[]) => plant(scratchFile(), jsonLines(records));
const said = (msg: string, more = {}) => ({ level: "info", time: "2026-03-01T10:00:00Z", msg, ...more });

test("offers only read-only tools, and a prompt that names no others", async () => {
  const { client } = await connectMcp([FAULTS]);
  const { tools } = await client.listTools();
  expect(tools.map(({ annotations }) => annotations?.readOnlyHint)).toEqual(Array(10).fill(true));
  const { messages } = await client.getPrompt({ name: "investigate", arguments: { question: "Why so slow?" } });
  const { text } = messages[0].content;
  expect(text).toContain("Why so slow?");
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(text.match(/\b(?:get|list)_\w+/g)));
});

test("answers as the commands do, page by page", async () => {
  const { call, all } = await connectMcp([FAULTS]);
  const command = (name: string, ...args: string[]) => turnscope([name, FAULTS, ...args, "--json"]);
  expect(await call("get_summary")).toMatchObject({
    ...command("summary").json(),
    notice: expect.stringContaining("data"),
  });
  expect(await all("get_tool_timings", { limit: 2 })).toEqual(command("tools").json());
  expect(await all("list_conversations", { limit: 3 })).toMatchObject(command("trace").json());
  const events = command("query", "tool:bash")
    .objects()
    .map(({ fields, ...event }) => event);
  expect(await all("query", { query: "tool:bash", limit: 4 })).toEqual(events);
  expect(await all("query", { query: "tool:bash", order: "newest", limit: 4 })).toEqual(events.toReversed());
  expect(await all("get_errors")).toEqual(
    command("errors")
      .json()
      .map(({ lines, ...cluster }) => ({ ...cluster, latest: lines.slice(-10).map((line) => ({ line })) })),
  );
  expect(await all("get_findings", { limit: 3 })).toEqual(
    command("doctor")
      .json()
      .map((finding) => ({ ...finding, evidence: finding.evidence.slice(0, 10).map(({ line }) => ({ line })) })),
  );
});

test("leads from a line to its step, and from the trace back to the line", async () => {
  const { call, all, raw } = await connectMcp([FAULTS]);
  const [{ line }] = (await call("query", { query: "tool:bash status:failed" })).items;
  const { owner, fields } = await call("get_record", { line });
  expect(fields).toEqual(JSON.parse(readFileSync(FAULTS, "utf8").split("\n")[line - 1]));
  const { conversation, step } = owner;
  const detail = await call("get_step", { conversation, step });
  expect(detail).toMatchObject({ name: "bash", status: "failed", records: [{ kind: "tool call" }, { line }] });
  expect(await all("get_trace", { conversation, limit: 5 })).toContainEqual(
    expect.objectContaining({ step, name: "bash", line: detail.records[0].line }),
  );
  expect((await call("get_trace", { conversation, depth: 0 })).total).toBe(1);
  expect(await raw("get_record", { line: 9999 })).toEqual({ isError: true, text: "there is no record at line 9999" });
  expect((await raw("get_step", { conversation, step: 9999 })).isError).toBe(true);
  expect((await raw("get_trace", { conversation: "nope" })).text).toContain("list_conversations");
  expect((await raw("query", { query: "(a" })).text).toContain("the query is faulty at character");
});

test("each citation leads back to its record, across files and within a line", async () => {
  const folder = scratchFolder();
  for (const name of ["a", "b"]) plant(join(folder, `${name}.log`), jsonLines([said(`${name}1`), said(`${name}2`)]));
  const steps = ["one", "two", "three"].map((message, at) => ({ step_id: at + 1, source: "user", message }));
  const oneLine = logOf([{ schema_version: "ATIF-v1.7", session_id: "s", agent: { name: "a", version: "1" }, steps }]);
  const { call, all } = await connectMcp([folder, oneLine]);
  for (const source of [folder, oneLine]) {
    const events = await all("query", { source });
    expect(new Set(events.map(({ summary }) => summary)).size).toBeGreaterThanOrEqual(3);
    for (const { line, file, part, summary } of events)
      expect((await call("get_record", { source, line, file, part })).summary).toBe(summary);
  }
});

test("cites a database by conversation and message", async () => {
  const { call } = await connectMcp([copyOf("chatty/db/conversations.db")]);
  const [{ conversation, message, summary }] = (await call("query", { query: "level:error" })).items;
  expect(await call("get_record", { conversation, message })).toMatchObject({ summary, owner: { conversation } });
});

test("sees what was appended, rewritten or deleted since the last call", async () => {
  const path = copyOf("tallow/healthy.log");
  const { call } = await connectMcp([path]);
  const failed = () => call("get_findings", { severity: "error" });
  expect((await failed()).total).toBe(0);
  const before = (await call("get_summary")).records;
  appendFileSync(path, readFileSync(FAULTS));
  expect((await call("get_summary")).records).toBe(before + 137);
  expect((await failed()).total).toBeGreaterThan(0);
  writeFileSync(path, readFileSync(FAULTS));
  expect((await call("query", { query: "line:1" })).items[0].summary).toBe(
    turnscope(["query", FAULTS, "line:1", "--json"]).json().summary,
  );
  rmSync(path);
  expect((await call("list_sources")).total).toBe(0);
});

test("no result outgrows its bound, and a huge record can still be read whole", async () => {
  const wide = Object.fromEntries(
    Array.from({ length: 3000 }, (_, at) => [`key${at}`.padEnd(300, "k"), "\u0001".repeat(200)]),
  );
  const huge = said('😀"'.repeat(30_000), { level: "error" });
  const many = Array.from({ length: 300 }, (_, at) =>
    said(`${"z".repeat(at)} ${"long ".repeat(400)}`, { level: "error" }),
  );
  const { raw, call, all } = await connectMcp([logOf([huge, said("wide", wide), ...many])]);
  const calls = [
    ["query", { limit: 200, fields: true }],
    ["get_errors", { limit: 200 }],
    ["get_record", { line: 1 }],
    ["get_record", { line: 2 }],
    ["get_record", { line: 2, rawOffset: 0 }],
  ];
  for (const [name, input] of calls) {
    const { text, isError } = await raw(name, input);
    expect(isError).toBe(false);
    expect(text.length).toBeLessThanOrEqual(MAX_RESULT_LENGTH);
  }
  expect((await all("query", { limit: 200 })).map(({ line }) => line)).toEqual(
    Array.from({ length: 302 }, (_, at) => at + 1),
  );
  let whole = "";
  for (let rawOffset = 0; rawOffset !== null; ) {
    const { raw: part } = await call("get_record", { line: 1, rawOffset });
    whole += part.text;
    rawOffset = part.nextOffset;
  }
  expect(JSON.parse(whole)).toEqual(huge);
});

test("any value is cut to fit, and one that fits is left alone", async () => {
  const values = fc.jsonValue({ depthSize: "large", stringUnit: "binary" });
  await fc.assert(
    fc.asyncProperty(fc.array(values, { size: "large" }), fc.integer({ min: 200, max: 5000 }), async (value, room) => {
      expect(JSON.stringify(fitted(value, room)).length).toBeLessThanOrEqual(room);
      if (JSON.stringify(value).length <= room) expect(fitted(value, room)).toBe(value);
    }),
    { seed: 6, numRuns: 50 },
  );
});

test("a secret is neither shown nor given away by what matches", async () => {
  const withSecret = (secret: string) =>
    logOf([
      said(`curl -H "Authorization: Bearer ${secret}" failed`, { level: "error", password: secret }),
      said("calm"),
    ]);
  const [first, second] = ["d8Kq2mVx91LpZr7TtW4c", "z3Hn6bYe05QsJu2GgA9f"].map(withSecret);
  const { raw, call } = await connectMcp([first, second]);
  const shown = [
    await raw("query", { source: first, fields: true }),
    await raw("get_record", { source: first, line: 1 }),
    await raw("get_record", { source: first, line: 1, rawOffset: 0 }),
    await raw("get_errors", { source: first }),
  ];
  for (const { text } of shown) expect([text.includes("[hidden]"), text.includes("d8Kq")]).toEqual([true, false]);
  expect((await raw("query", { source: first, showSecrets: true })).isError).toBe(true);

  const guesses = [
    "d8K",
    '"Bearer d"',
    "-d8K",
    "password:d*",
    "password:*d*",
    "password<2030-01-01",
    "msg:*d8K*",
    "/Bearer d/",
    "/Bearer (?!d)/",
    "msg:/Bearer (d|\\W)/",
    "/Bearer d(.*)*(.*)*!/",
  ];
  for (const query of guesses) {
    const lines = async (source: string) => (await call("query", { source, query })).items.map(({ line }) => line);
    expect([query, await lines(first)]).toEqual([query, await lines(second)]);
  }
  expect((await call("get_errors", { source: first, query: "d8K" })).total).toBe(0);
  for (const query of ["curl failed", "msg:curl*", "has:password", "/ca.m/"])
    expect([query, (await call("query", { source: first, query })).matched]).toEqual([query, 1]);
});

test("reads only what it was given", async () => {
  const given = logOf([said("given")]);
  const beside = plant(join(dirname(given), "beside.log"), "private\n");
  const folder = dirname(logOf([said("inside")]));
  const noLog = plant(join(folder, "credentials"), "private\n");
  const home = scratchFolder();
  const found = plant(join(home, ".tallow/debug.log"), readFileSync(FAULTS));
  const { call, raw } = await connectMcp([given, folder], isolatedEnv(home));
  const listed = await call("list_sources");
  expect(listed.given).toEqual([given, folder]);
  expect(listed.items.map(({ source }) => source).sort()).toEqual([given, join(folder, "app.log")].sort());
  for (const source of [folder, join(folder, "app.log")])
    expect((await call("query", { source })).items[0].summary).toContain("inside");
  for (const source of [
    beside,
    noLog,
    found,
    dirname(given),
    `${folder}/../${dirname(given).split("/").at(-1)}/beside.log`,
    "-",
  ])
    expect(await raw("get_summary", { source })).toEqual({
      isError: true,
      text: expect.stringContaining("not a source"),
    });
  expect((await raw("get_summary")).text).toContain("name a source");
});

test("given nothing, reads what the start screen finds, and keeps few open", async () => {
  const home = scratchFolder();
  const sessions = Array.from({ length: 8 }, (_, at) => plantSession(home, `s${at}`, `Task ${at}`, (at + 1) * HOUR_MS));
  const history = plant(join(home, ".claude/history.jsonl"), jsonLines([{ display: "typed" }]));
  const { call, all, raw, pid } = await connectMcp([], isolatedEnv(home));
  expect((await all("list_sources", { limit: 3 })).map(({ source }) => source)).toEqual(sessions);
  const fresh = plantSession(home, "fresh", "Mend the cart");
  expect((await call("get_summary", { source: fresh })).userTurns).toBe(1);
  expect((await call("list_sources", { filter: "cart" })).items).toMatchObject([
    { source: fresh, app: "Claude Code", title: "Mend the cart", project: "/code/shop", live: true },
  ]);
  expect((await raw("get_summary", { source: history })).isError).toBe(true);

  const answers = await Promise.all(sessions.map((source) => call("list_conversations", { source })));
  expect(answers.map(({ items }) => items[0].title)).toEqual(sessions.map((_, at) => `Task ${at}`));
  if (process.platform !== "linux") return;
  const open = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
  expect(new Set(open.filter((path) => path.endsWith(".jsonl"))).size).toBe(4);
});

test("refuses a source that it cannot read, and ends with its input", () => {
  expect(turnscope(["mcp", "missing.log"])).toMatchObject({
    status: 2,
    stderr: "turnscope: missing.log: no such file\n",
  });
  expect(turnscope(["mcp", "-"])).toMatchObject({ status: 2, stderr: expect.stringContaining("carries the protocol") });
  expect(turnscope(["mcp", FAULTS], "")).toMatchObject({ status: 0, stdout: "", stderr: "" });
});
