import { describe, expect, test } from "vitest";
import { STATUS_NAMES, StepKind } from "../../shared/model/step.ts";
import { fileWith, jsonOf, open } from "../support/engine.ts";
import { chatty } from "../support/logs.ts";
import { fixture } from "../support/scratch.ts";

const EXPECTED = jsonOf("chatty/expected.json");
const LOGS = Object.entries(EXPECTED.logs).filter(([, { format }]) => format !== "untagged");

function tally(values: unknown[]) {
  return Object.fromEntries(
    Map.groupBy(values, String)
      .entries()
      .map(([key, group]) => [key, group.length]),
  );
}

describe.each(LOGS)("%s", (name, expected) => {
  test("has the recorded events, levels, targets and tokens", async () => {
    const log = await open(fixture(`chatty/${name}`));
    const events = log
      .rows()
      .flatMap(({ isUnparsed, kind }, row) => (isUnparsed || kind === "panic" ? [] : [log.reader().fields(row)]));
    expect(events).toHaveLength(expected.events);
    expect(tally(events.map(({ level }) => level))).toEqual(expected.by_level);
    expect(tally(events.map(({ target }) => target))).toEqual(expected.by_target);
    if (expected.by_message) expect(tally(events.map(({ message }) => message))).toEqual(expected.by_message);
    for (const { line, ...usage } of expected.usage ?? []) {
      expect({ hit_rate: null, ...log.fieldsAt(line) }).toMatchObject(usage);
    }
  });

  if (expected.turns?.length)
    test("has the recorded turns, each ending as it did", async () => {
      const log = await open(fixture(`chatty/${name}`));
      const { steps, events, symbols } = log.reader().index;
      const turns = [...steps.kind.subarray(0, steps.length).keys()].filter(
        (step) => step > 0 && steps.kind[step] === StepKind.Turn,
      );
      const ENDINGS = {
        done: "ok ",
        stop: "unfinished stopped",
        stall: "failed stalled",
        superseded: "unfinished superseded",
        panic: "failed panic",
      };
      expect(
        turns.map((step) => [
          events.lineOf(steps.firstRow[step]),
          symbols.texts[steps.name[steps.conversation[step]]],
          `${STATUS_NAMES[steps.status[step]]} ${symbols.texts[steps.ending[step]]}`,
        ]),
      ).toEqual(expected.turns.map((turn) => [turn.start_line, turn.conversation_id, ENDINGS[turn.ending]]));
      for (const [at, { end_line }] of expected.turns.entries())
        if (end_line) expect(events.lineOf(steps.lastRow[turns[at]])).toBe(end_line);
      expect(log.totals().toolCalls).toBe(expected.turns.reduce((sum, turn) => sum + turn.tool_calls, 0));
    });

  if (expected.overlay?.length)
    test("has every recorded overlay", async () => {
      const log = await open(fixture(`chatty/${name}`));
      for (const { after_line, conversation_id, text, name: _name, ...overlay } of expected.overlay) {
        const page = log.session.overlay(
          log.conversation(conversation_id),
          log.rows().findLast(({ line }) => line <= after_line).ref,
          null,
        );
        expect(page).toMatchObject({ overlay, text });
      }
    });
});

test.each(["src/main.rs:7", "C:\\Users\\A B\\lib.rs:7", "src/a\u00a0b.rs:7", "/My Code/lib.rs:7 on worker-1"])(
  "a pretty event that was logged at %s keeps its last value",
  async (location) => {
    const head = "  2026-09-15T14:40:27.360557Z  INFO chatty_core::services::llm_service: ToolCall detected in stream";
    const log = await open(fileWith(`${head}, tool_id: a, tool_name: fetch\n    at ${location}\n\n`));
    expect(log.fieldsAt(1)).toMatchObject({ tool_name: "fetch", location });
    expect(await log.lines("tool:fetch")).toEqual([1]);
  },
);

test("tracing's four forms give the same events and trees", async () => {
  const [full, ...others] = await Promise.all(
    ["log", "compact.log", "pretty.log", "jsonl"].map((ending) =>
      open(fixture(`chatty/logs/desktop-faults.${ending}`)),
    ),
  );
  const essence = (log) => ({
    totals: log.totals(),
    trees: log.everything().trees,
    messages: log.rows().map((_, row) => log.reader().fields(row).message),
    rows: log
      .rows()
      .filter(({ kind }) => kind !== "agent" && kind !== "themes")
      .map(({ kind, time, summary }) => [kind, time, summary]),
  });
  for (const other of others) expect(essence(other)).toEqual(essence(full));
  expect(full.totals()).toMatchObject({
    records: 445,
    unparsed: 2,
    conversations: 3,
    userTurns: 8,
    toolCalls: 8,
    levels: { fatal: 1 },
  });
});

test("unquoted values keep their blanks, keys and lines", async () => {
  const log = await open(fixture("chatty/logs/desktop-faults.log"));
  expect(log.fieldsAt(166).error).toMatch(/^Error: shell_execute: command exited early\n.*\n.*\(code=E0308\)$/);
  expect(log.fieldsAt(29)).toMatchObject({
    target: "rig_agent::agent",
    message: "executed tool",
    spans: expect.stringContaining("a=b {x}: y"),
  });
  expect(log.fieldsAt(450)).toMatchObject({ thread: "main", message: expect.stringContaining("not a char boundary") });
  const quoting = await open(
    fileWith(
      chatty("DEBUG", "chatty::ops", 'send_message called set x=1 and attachment_count=9 "ok attachment_count=0'),
    ),
  );
  expect(quoting.fieldsAt(1)).toMatchObject({ text: 'set x=1 and attachment_count=9 "ok', attachment_count: 0 });
});

test("the first turn of a new chat moves to its conversation once that has an id", async () => {
  const lines = [
    chatty("DEBUG", "chatty::ops", "send_message called Hello attachment_count=0"),
    chatty("TRACE", "chatty_gpui::render::stream", "start_assistant_message total_messages=2 conversation_id=None"),
    chatty("DEBUG", "chatty::ops", "StreamManager: stream started conv_id=__pending__"),
    chatty("INFO", "chatty_core::llm", "ToolCall detected in stream tool_id=a tool_name=fetch"),
    chatty("DEBUG", "chatty::streams", "Promoting pending stream to conversation conv_id=c1"),
    chatty("INFO", "chatty_core::llm", "ToolResult: Success tool_id=a result_length=5"),
    chatty("DEBUG", "chatty::ops", "StreamManager: stream ended conv_id=c1 epoch=1 status=Completed"),
  ];
  const log = await open(fileWith(lines.join("")));
  expect(log.everything().trees).toEqual([["Hello", "  Turn 1 Hello", "    fetch 5 B"]]);
  expect(await log.lines("conversation:c1")).toEqual([1, 2, 3, 4, 5, 6, 7]);
});

describe("drawing a message", () => {
  async function segmentsAt(name: string, line: number) {
    const log = await open(fixture(`chatty/logs/${name}`));
    const { ref } = log.rows().find((row) => row.line === line);
    return log.session.overlay(log.session.stepOf(ref), ref, null).drawing.segments;
  }

  test("marks the bytes drawn twice, and a skipped segment as no overlap", async () => {
    expect(
      (await segmentsAt("desktop-faults.log", 150)).map(({ start, end, overlapEnd }) => [start, end, overlapEnd]),
    ).toEqual([
      [0, 38, null],
      [12, 91, 38],
      [91, 91, null],
    ]);
    const regressed = await segmentsAt("desktop-faults.log", 273);
    expect(regressed.map(({ overlapEnd }) => overlapEnd)).toEqual([null, null, null, null]);
    expect(regressed[1].remark).toContain("skipped");
  });

  test("has no data, rather than no overlap, from a build that logs no segments", async () => {
    expect(await segmentsAt("desktop-transcript-build.log", 27)).toBeNull();
  });
});

test("a log without render events says how to get them", async () => {
  const log = await open(fixture("chatty/logs/chatty-tui.log"));
  expect(log.session.overlay(log.conversation("none"), null, null)).toMatchObject({
    type: "missing",
    advice: { command: expect.stringContaining("chatty_gpui::render=trace") },
  });
});

test.each(Object.entries(EXPECTED.browser_dumps))(
  "the dump %s has its entries and problems",
  async (name, { entries, problems }) => {
    const { records, unparsed, levels } = (await open(fixture(`chatty/${name}`))).totals();
    expect([records, unparsed, levels.warn + levels.error]).toEqual([entries, 0, problems]);
  },
);

test("headless stderr gives its stalls and resumes", async () => {
  const log = await open(fixture("chatty/logs/headless-stderr.txt"));
  expect(log.rows().map(({ kind }) => kind)).toEqual(["error", "auto-resume", "error", "auto-resume"]);
  expect(log.fieldsAt(4)).toMatchObject({ attempt: 2, of: 2 });
});

test("another program's tracing output is not taken for Chatty's", async () => {
  const log = await open(
    fileWith(
      chatty("WARN", "request{id=7}: shop::db", 'slow query rows=3 sql="a b=c"') +
        chatty("INFO", "shop::http", "done").repeat(2),
    ),
  );
  expect(log.reader().format.id).toBe("tracing");
  expect(log.fieldsAt(1)).toMatchObject({
    spans: "request{id=7}",
    target: "shop::db",
    message: "slow query",
    rows: 3,
    sql: "a b=c",
  });
  expect(await log.lines("target:shop::http")).toEqual([2, 3]);
});

test("blanks at the end of a line are no part of its last value", async () => {
  const frame = (blanks: string) =>
    chatty("TRACE", "chatty_gpui::render::list", `render_message_list total=0 conversation_id=Some("c1")${blanks}`);
  const log = await open(fileWith(frame("") + frame("  ") + frame(" \t")));
  expect(log.totals().conversations).toBe(1);
  expect(log.fieldsAt(2).conversation_id).toBe("c1");
});

test("a new chat's turn is adopted without DEBUG lines too, and parallel calls may share an id", async () => {
  const lines = [
    chatty("TRACE", "chatty_gpui::render::stream", "start_assistant_message total_messages=2 conversation_id=None"),
    chatty("TRACE", "chatty_gpui::render::list", 'render_message_list total=2 visible=2 conversation_id=Some("c1")'),
    ...["a", "b"].map((name) =>
      chatty("INFO", "chatty_core::llm", `ToolCall detected in stream tool_id=0 tool_name=${name}`),
    ),
    chatty("INFO", "chatty_core::llm", "ToolResult: Success tool_id=0 result_length=5"),
    chatty("WARN", "chatty_core::llm", "ToolResult: Error detected tool_id=0 error=no"),
    chatty("ERROR", "chatty::ops", "Stream error error=boom conv_id=c1"),
  ];
  expect((await open(fileWith(lines.join("")))).everything().trees).toEqual([
    ["c1", "  Turn 1 [error]", "    a 5 B", "    b no [failed]"],
  ]);
});

test("Chatty's events are found in the middle of other lines", async () => {
  const noise = chatty("DEBUG", "hyper::proto", "flushed some bytes").repeat(3000);
  const log = await open(fileWith(noise + chatty("INFO", "chatty", "Starting Chatty application") + noise));
  expect(log.reader().format.id).toBe("chatty");
});

test("a panic's place is read whatever blanks end its line", async () => {
  const log = await open(fileWith("thread 'main' panicked at src/a.rs:1:2:  \nboom\n"));
  expect(log.fieldsAt(1)).toMatchObject({ location: "src/a.rs:1:2", message: "boom" });
});
