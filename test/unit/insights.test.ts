import * as fc from "fast-check";
import { expect, test } from "vitest";
import { durationFigures } from "../../shared/insights/durations.ts";
import { messagePattern } from "../../shared/insights/message-pattern.ts";
import { toolTimings } from "../../shared/insights/tool-timings.ts";
import { atOnce } from "../../shared/model/work.ts";
import { assistant, chattyDatabase, toolCall, user } from "../support/database.ts";
import { fileWith, jsonOf, open } from "../support/engine.ts";
import { tallow, tallowSession } from "../support/logs.ts";
import { copyOf, fixture } from "../support/scratch.ts";

async function insights(path: string) {
  const log = await open(path);
  return { ...log, page: (query = "") => log.session.timelines.insights({ sources: [log.id], query }) };
}

test.each(Object.entries(jsonOf("tallow/expected.json")))("tool timings of %s are tallow's own", async (name, own) => {
  const timings = atOnce(toolTimings((await open(fixture(`tallow/${name}`))).reader())).filter(
    ({ timed }) => timed > 0,
  );
  expect(timings).toMatchObject(
    own.toolTimings.map(({ callCount, totalPayloadBytes, avgPayloadBytes, summarizedCount, ...rest }) => ({
      ...rest,
      timed: callCount,
    })),
  );
});

test.each(["tallow/faults.log", "avocado/server.log", "chatty/logs/desktop-faults.log", "chatty/db/conversations.db"])(
  "the figures of %s add up to its summary",
  async (name) => {
    const { page, totals } = await insights(copyOf(name));
    const { tools, turns, usage } = await page();
    const sum = (key: string) => tools.items.reduce((total, tool) => total + tool[key], 0);
    expect(totals()).toMatchObject({ toolCalls: sum("calls"), failedToolCalls: sum("failed"), userTurns: turns.turns });
    expect(usage).toMatchObject(totals().tokens);
    expect(usage.bars.reduce((total, { count }) => total + count, 0)).toBe(usage.requests);
  },
);

test("percentiles are those of a sort, however many durations are alike", async () => {
  const lists = fc.constantFrom(0, 3, 1e6).chain((max) => fc.array(fc.nat(max), { minLength: 1, size: "large" }));
  await fc.assert(
    fc.property(lists, (durations) => {
      const sorted = durations.toSorted((a, b) => a - b);
      const at = (percent: number) => sorted[Math.ceil((percent * sorted.length) / 100) - 1];
      expect(durationFigures(durations)).toMatchObject({
        minMs: sorted[0],
        p50Ms: at(50),
        p95Ms: at(95),
        maxMs: at(100),
      });
    }),
  );
});

test("each band of a distribution leads to as many results as it counts", async () => {
  const { page, lines } = await insights(fixture("tallow/faults.log"));
  const [bash] = (await page()).tools.items;
  const found = [];
  for (const { link } of bash.bands) found.push(link ? (await lines(link.terms)).length : 0);
  expect(found).toEqual(bash.bands.map(({ count }) => count));
  expect(await lines(bash.links.failed.terms)).toHaveLength(bash.failed);
});

test("parallel calls count once in where the time went, and what was not logged is unknown", async () => {
  const start = Date.UTC(2026, 2, 1);
  const call = (toolCallId: string, at: number) => tallow("tool/call", { toolCallId, name: "read" }, start + at);
  const result = (toolCallId: string, at: number, durationMs: number) =>
    tallow("tool/result", { toolCallId, name: "read", ok: true, durationMs }, start + at);
  const text = [
    tallowSession("s", "Go", start),
    call("a", 1000),
    call("b", 1100),
    result("a", 1400, 400),
    result("b", 1600, 500),
    tallow("turn/end", { turnIndex: 0, toolResultCount: 2 }, start + 1600),
    tallow("agent/end", {}, start + 1650),
  ];
  const { time, turns, usage } = await (await insights(fileWith(text.join("")))).page();
  expect(time.total).toEqual({ model: 1000, tools: 600, other: 50, waiting: null });
  expect(turns).toMatchObject({ turns: 1, toolCalls: 2, withoutTools: 0, maxMs: 1650 });
  expect(usage).toMatchObject({ requests: 0, input: null, costUsd: null, cacheHitRate: null });
});

test("a query for one tool leaves out the others of the same stored message", async () => {
  const { path, save } = chattyDatabase();
  const items = [
    toolCall("read_file", {}, { state: { Error: "No such file: /a/b.txt" }, duration: { secs: 1, nanos: 0 } }),
    toolCall("read_file", {}, { state: { Error: "No such file: src/c.rs" } }),
    toolCall("shell", {}),
  ];
  save("c", [user("Go"), assistant("Done")], [null, { items }]);
  const { page } = await insights(path);
  const whole = await page();
  expect(whole.errors.items).toMatchObject([{ message: "read_file failed: No such file: /a/b.txt", count: 2 }]);
  const { tools, errors, turns } = await page("tool:shell");
  expect(tools.items).toMatchObject([{ name: "shell", calls: 1, timed: 0, totalMs: null, p95Ms: null }]);
  expect([errors.total, turns.turns]).toEqual([0, 1]);
});

test("the model's share of a stored answer is known only if all its calls were timed", async () => {
  const timed = toolCall("shell", {}, { duration: { secs: 1, nanos: 0 } });
  const splitOf = async (...items: object[]) => {
    const { path, save } = chattyDatabase();
    save("c", [user("Go"), assistant("Done")], [null, { items, total_duration: { secs: 5, nanos: 0 } }]);
    return (await (await insights(path)).page()).time.total;
  };
  expect(await splitOf(timed)).toMatchObject({ model: 4000, tools: 1000, other: 0 });
  expect(await splitOf(timed, toolCall("fetch", {}))).toMatchObject({ model: null, tools: 1000, other: 4000 });
});

test("a change of model names both models and its line", async () => {
  const { page, lines } = await insights(fixture("tallow/healthy.log"));
  const [line] = await lines("evt:select");
  expect((await page()).models.changes.items.at(-1)).toMatchObject({
    from: "anthropic/claude-sonnet-4-6",
    to: "anthropic/claude-haiku-4-5",
    line,
  });
});

test.each([
  ["timed out after 30.5s", "timed out after 7s"],
  ["no row 45d7606f-50cf-4d82-a340-05d68f31dd9b", "no row fb682a92-0000-4d82-a340-aaaaaaaaaaaa"],
  ["cannot open '/home/a/b.txt'", "cannot open 'C:\\Users\\c.txt'"],
  ["cannot open src/main.rs", "cannot open ./lib"],
  ["GET https://example.com/a?b=c failed", "GET http://localhost:4200 failed"],
])("%j and %j are one error", (one, other) => {
  expect(messagePattern(one)).toBe(messagePattern(other));
});

test("words are not taken for ids or paths", () => {
  expect(messagePattern("read/write denied for 'branch'")).toBe("read/write denied for 'branch'");
});
