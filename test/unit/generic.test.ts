import { expect, test } from "vitest";
import { fileWith, open } from "../support/engine.ts";
import { fixture } from "../support/scratch.ts";

test.each([
  ["pino.jsonl", { trace: 1, debug: 1, info: 6, warn: 2, error: 1, fatal: 1 }],
  ["bunyan.jsonl", { trace: 0, debug: 1, info: 6, warn: 2, error: 1, fatal: 1 }],
  ["winston.jsonl", { trace: 0, debug: 1, info: 8, warn: 2, error: 1, fatal: 0 }],
  ["structlog.jsonl", { trace: 0, debug: 1, info: 4, warn: 1, error: 1, fatal: 1 }],
])("%s opens as JSON lines, with its levels, times and messages", async (name, levels) => {
  const log = await open(fixture(`generic/${name}`));
  expect(log.totals()).toMatchObject({ levels, unparsed: 0 });
  expect(log.summaries()[0]).toMatch(/^server listening .*port=8080/);
  expect(new Date(log.rows()[0].time).toISOString()).toMatch(/^2027-01-02T07:1/);
});

test("any text opens, a line to a record", async () => {
  const log = await open(fileWith("2026-03-01 12:00:00 [warn] low disk\n\nerror is only a word here\n"));
  expect(log.rows().map(({ line, level, time }) => [line, level, time])).toEqual([
    [1, "warn", Date.UTC(2026, 2, 1, 12)],
    [3, null, null],
  ]);
});
