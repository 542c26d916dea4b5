import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_GROUPED_RECORDS } from "../../shared/formats/generic/requests.ts";
import { explain } from "../../shared/formats/generic/summaries.ts";
import { LEVEL_NAMES } from "../../shared/model/level.ts";
import { StepView } from "../../shared/model/step-view.ts";
import { turnscope } from "../support/cli.ts";
import { fileWith, open, textOf } from "../support/engine.ts";
import { findingsAt, findingsOf, linesByRule } from "../support/findings.ts";
import { fixture } from "../support/scratch.ts";

const sample = (name: string) => open(fixture(`generic/${name}`));
const openLines = (lines: string[], format?: string) => open(fileWith(`${lines.join("\n")}\n`), { format });
const openJson = (...records: object[]) => openLines(records.map((record) => JSON.stringify(record)));
const levelsOf = (log) => log.rows().map(({ level }) => level);

test.each([
  ["pino.jsonl", "pino", 12, [1, 1, 6, 2, 1, 1], 3],
  ["bunyan.jsonl", "bunyan", 11, [0, 1, 6, 2, 1, 1], 2],
  ["winston.jsonl", "winston", 12, [0, 1, 8, 2, 1, 0], 2],
  ["structlog.jsonl", "structlog", 8, [0, 1, 4, 1, 1, 1], 2],
  ["zap.jsonl", "zap", 4, [0, 0, 1, 1, 1, 1], 1],
  ["slog.jsonl", "slog", 4, [0, 1, 2, 0, 1, 0], 2],
  ["python-json.jsonl", "python-json", 4, [0, 0, 1, 1, 1, 1], 0],
  ["python-logging.log", "python", 8, [0, 1, 4, 1, 1, 1], 0],
  ["slog-logfmt.log", "logfmt", 7, [0, 1, 4, 1, 1, 0], 1],
])("%s is read as %s, with its counts, times and messages", async (name, format, records, levels, conversations) => {
  const log = await sample(name);
  expect(log.reader().format.id).toBe(format);
  expect(log.totals()).toEqual({
    records,
    unparsed: 0,
    levels: Object.fromEntries(LEVEL_NAMES.map((level, at) => [level, levels[at]])),
    conversations,
    userTurns: 0,
    toolCalls: 0,
    failedToolCalls: 0,
    tokens: { input: null, cacheRead: null, cacheWrite: null, output: null },
  });
  expect(log.summaries()[0]).toMatch(/^(?:server )?listening /);
  for (const { time } of log.rows()) expect(new Date(time).toISOString()).toMatch(/^2027-01-02T07:1/);
});

test.each([
  ["pino.jsonl", 8, "model call failed: 429 Too Many Requests", "at callModel"],
  ["bunyan.jsonl", 8, "model call failed: 429 Too Many Requests", "at callModel"],
  ["winston.jsonl", 8, "model call failed 429 Too Many Requests", "at callModel"],
  ["structlog.jsonl", 6, "request failed: RuntimeError: model call failed", "ConnectionResetError"],
  ["zap.jsonl", 3, "model call failed: context deadline exceeded", "main.callModel"],
  ["python-json.jsonl", 3, "request failed: KeyError: 'model'", "line 9, in run"],
  ["python-logging.log", 8, "request failed: RuntimeError: model call failed", "ConnectionResetError"],
])("the error in %s is a finding and a cluster, and has its stack", async (name, line, cause, frame) => {
  const log = await sample(name);
  expect((await findingsOf(log)).find(({ rule }) => rule === "logged_error")).toMatchObject({
    message: `The program logged an error: “${cause}”`,
    lines: [line],
  });
  expect(turnscope(["errors", fixture(`generic/${name}`), "--json"]).json()).toContainEqual(
    expect.objectContaining({ message: cause, lines: [line] }),
  );
  expect(explain(log.fieldsAt(line))).toMatchObject([{ title: "Stack", text: expect.stringContaining(frame) }]);
});

describe("JSON lines", () => {
  test.each([
    ["pino", (level) => ({ level, time: 1.8e12 }), [30, 35, 50], ["info", "info", "error"]],
    ["structlog", (level) => ({ level, event: "e" }), [30, 35, 50], ["warn", "warn", "fatal"]],
    ["jsonl", (levelno) => ({ levelno }), [10, 30], ["debug", "warn"]],
    [
      "jsonl",
      (severity) => ({ severity }),
      [0, 3, 4, 6, 7, 8, 300],
      ["fatal", "error", "warn", "info", "debug", null, null],
    ],
  ])("a numeric level in %s is on its own scale", async (format, record, numbers, levels) => {
    const log = await openJson(...numbers.map(record));
    expect([log.reader().format.id, levelsOf(log)]).toEqual([format, levels]);
  });

  test("a count since 1970 is told by its size", async () => {
    const log = await openLines(
      ["1800000000.5", "1800000000500", "1800000000500000", "1800000000500000000"].map((ts) => `{"ts":${ts}}`),
    );
    expect(log.rows().map(({ time }) => time)).toEqual(Array(4).fill(1_800_000_000_500));
  });

  test("time, level and message may each be missing, among lines that are no records", async () => {
    const log = await openLines([
      "> app@1.0.0 start",
      '{"queue":0}',
      '{"message":{"code":0,"event":"shutdown"}}',
      '{"level":3',
    ]);
    expect(log.totals()).toMatchObject({ records: 2, unparsed: 2 });
    expect(log.rows()[1]).toMatchObject({ level: null, time: null });
    expect(log.summaries().slice(1, 3)).toEqual(["queue=0", "code=0 event=shutdown"]);
  });

  test("repeats of an error are one finding, whatever their ids", async () => {
    const failure = (id: number, message: string) => ({ level: 50, reqId: `q${id}`, err: { message }, msg: "failed" });
    const log = await openJson(
      failure(1, "timeout after 30 ms"),
      failure(2, "no route"),
      failure(3, "timeout after 45 ms"),
    );
    expect((await findingsOf(log)).map(({ lines }) => lines)).toEqual([[1, 3], [2]]);
  });
});

describe("requests", () => {
  test("the records that share an id are a tree, and their own fields can still be queried", async () => {
    const log = await sample("pino.jsonl");
    expect(log.tree("r-2").slice(0, 4)).toEqual([
      "r-2 chat request",
      '  chat request prompt=line one line "two"',
      "  model call failed 429 Too Many Requests [failed]",
      "  retrying attempt=2 [warning]",
    ]);
    expect(await log.lines("conversation:r-1")).toEqual([3, 4, 5, 6]);
    expect(await log.lines("request:r-4")).toEqual([12]);
    expect(await log.lines("tool:get_weather")).toEqual([4]);
    expect(await log.lines("duration>2s")).toEqual([5]);
    expect(linesByRule(await findingsAt(fixture("generic/pino.jsonl")))).toEqual({ fatal: [12], logged_error: [8] });
  });

  test("the command line lists and finds a request by its id", () => {
    const path = fileWith('{"session_id":"s-1","msg":"a"}\n{"trace_id":"","reqId":"q-2","level":50,"msg":"b"}\n');
    expect(turnscope(["trace", path, "--json"]).json()).toMatchObject([{ id: "q-2" }, { id: "s-1" }]);
    expect(turnscope(["trace", path, "q-2", "--json"]).json().children).toMatchObject([
      { name: "b", status: "failed" },
    ]);
  });

  test("a request lasts from the start of its earliest timed record", () => {
    const path = fileWith(
      '{"time":1800000000000,"reqId":"a"}\n{"time":1800000000100,"reqId":"a","responseTime":900}\n',
    );
    expect(turnscope(["trace", path, "a", "--json"]).json().durationMs).toBe(900);
  });

  test("pino-http's numbered requests are named by method and address", async () => {
    const req = { id: 7, method: "GET", url: "/health", headers: { host: "a" } };
    const log = await openJson({ level: 30, time: 1.8e12, req, res: { statusCode: 200 }, msg: "request completed" });
    expect(log.tree("7")[0]).toBe("7 GET /health");
    expect(log.summaries()).toEqual(["request completed GET /health 200"]);
  });

  test("past the limit a notice says where grouping stopped, and a request is still found", async () => {
    const count = MAX_GROUPED_RECORDS + 10;
    const log = await openLines(Array.from({ length: count }, (_, at) => `{"level":"info","reqId":"q${at + 1}"}`));
    expect(log.totals()).toMatchObject({ records: count, conversations: MAX_GROUPED_RECORDS });
    expect(linesByRule(await findingsOf(log))).toEqual({ grouping_stopped: [MAX_GROUPED_RECORDS + 1] });
    for (const command of [["summary"], ["trace", "q1"]])
      expect(turnscope(command.toSpliced(1, 0, log.source.status.path)).stderr).toContain("only the first 100,000");
    expect(await log.lines(`conversation:q${count}`)).toEqual([count]);
  });
});

describe("logfmt", () => {
  test("has fields with quotes, escapes, groups and empty values", async () => {
    const log = await sample("slog-logfmt.log");
    expect(log.fieldsAt(2).proxy).toBe("");
    expect(log.fieldsAt(3).prompt).toBe('say "a=b"\nthen stop');
    expect(await log.lines("usage.input>800")).toEqual([7]);
    expect(await log.lines("took>4s")).toEqual([4]);
    expect(await log.lines('err:"context deadline exceeded"')).toEqual([6]);
    expect(await log.lines("has:a")).toEqual([]);
  });

  test("takes Go's escapes and bare keys, but neither prose nor a torn line", async () => {
    const log = await openLines([
      String.raw`t="2027-01-02T07:00:00Z" lvl=eror msg="a\x01\\x41" zip=007 none= cached ok=true`,
      "PORT=80 is in use",
      'level=info msg="cut he',
    ]);
    expect(log.totals()).toMatchObject({ records: 1, unparsed: 2 });
    expect(log.rows()[0]).toMatchObject({ level: "error", time: Date.UTC(2027, 0, 2, 7) });
    expect(log.fieldsAt(1)).toMatchObject({ msg: "a\x01\\x41", zip: "007", none: "", cached: true, ok: true });
  });

  test("a line reads the same whichever lines came before it", async () => {
    const value = fc.constantFrom(
      "",
      "a",
      '"a"',
      '"a b"',
      '"a\\"b"',
      "a,b",
      "12",
      '"12"',
      "true",
      "1800000000",
      "2027-01-02T07:00:00Z",
      '"2027-01-02T07:00:00Z"',
      "warn",
      '"warn"',
    );
    const line = fc
      .tuple(value, value, value, value)
      .map(([a, b, c, d]) => `ts=${a} level=${b} reqId=${c} duration_ms=${d}`);
    const readings = async (lines: string[]) => {
      const log = await openLines(lines, "logfmt");
      const { events, steps } = log.reader().index;
      const found = log.rows().map(({ time, level }, row) => {
        return [
          time,
          level,
          events.durationMs[row],
          events.step[row] > 0 && new StepView(log.reader(), steps.conversation[events.step[row]]).name,
        ];
      });
      await log.close();
      return found;
    };
    const property = fc.asyncProperty(fc.array(line, { minLength: 150, maxLength: 150 }), async (lines) => {
      expect((await readings(lines.toReversed())).toReversed()).toEqual(await readings(lines));
    });
    await fc.assert(property, { seed: 3, numRuns: 15 });
  });
});

describe("text", () => {
  test("a Python message keeps its later lines, apart from its traceback", async () => {
    const log = await sample("python-logging.log");
    expect(log.fieldsAt(5)).toEqual({
      time: "2027-01-02 07:19:53,989",
      level: "INFO",
      logger: "chat.api",
      message: "prompt was:\nline one\nERROR is only a word here",
    });
    expect(log.fieldsAt(8).stack).toBe(textOf("generic/python-logging.log").split("\n").slice(8, 24).join("\n"));
  });

  test.each([
    "WARNING:chat.api:disk - ERROR - low",
    "2027-01-02 07:19:53,868 WARNING chat.api: disk - ERROR - low",
    "2027-01-02 07:19:53,868 chat         WARNING  disk - ERROR - low",
    "2027-01-02 07:19:53,868 [MainThread] [WARNING] disk - ERROR - low",
    "2027-01-02 07:19:53,868 | WARNING  | disk - ERROR - low",
    "2027-01-02 07:19:53,868:WARNING:disk - ERROR - low",
    "[2027-01-02 07:19:53,868] WARNING in app: disk - ERROR - low",
    "WARNING 2027-01-02 07:19:53,868 disk - ERROR - low",
  ])("Python's layout %s", async (line) => {
    const log = await openLines([line, "ERROR: more of it", line]);
    expect([log.reader().format.id, levelsOf(log)]).toEqual(["python", ["warn", "warn"]]);
    expect(log.fieldsAt(3).message).toMatch(/disk - ERROR - low$/);
  });

  test("a line with no time belongs to the record before it, and a word of a message is no level", async () => {
    const log = await openLines([
      "banner",
      "2026-03-01 12:00:00 [warn] low disk",
      "",
      "ERROR is only a word here",
      "2026-03-01 12:00:01 saw ERROR in the output",
      "2026-03-01 12:00:02 error rates are fine",
      "2026-03-01 12:00:03,120 [main] ERROR com.example.App - failed",
      "java.io.IOException: closed",
      "\tat com.example.App.run(App.java:12)",
    ]);
    expect(log.reader().format.id).toBe("timed-text");
    expect(log.rows().map(({ line, level }) => [line, level])).toEqual([
      [1, null],
      [2, "warn"],
      [5, null],
      [6, null],
      [7, "error"],
    ]);
    expect(log.summaries()[4]).toContain("failed java.io.IOException: closed");
  });

  test("with no times at all, each line is a row", async () => {
    const log = await openLines(["Starting", "  step one", "", "error is only a word here", "WARN low disk"]);
    expect(log.rows().map(({ line, level }) => [line, level])).toEqual([
      [1, null],
      [2, null],
      [4, null],
      [5, "warn"],
    ]);
  });
});

test("a Python log that is nearly all continuation lines is still Python's", async () => {
  const prompt = Array.from({ length: 50 }, (_, at) => `line ${at} of the prompt`);
  const log = await openLines(
    ["INFO", "ERROR"].flatMap((level) => [`2026-03-01 10:00:00,123 ${level} agent: sending`, ...prompt]),
  );
  expect(log.reader().format.id).toBe("python");
  expect(levelsOf(log)).toEqual(["info", "error"]);
});
