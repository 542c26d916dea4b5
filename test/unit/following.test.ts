import {
  appendFileSync,
  closeSync,
  openSync,
  readFileSync,
  renameSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { engine, fileWith, open, textOf } from "../support/engine.ts";
import { chatty, tallow, tallowSession } from "../support/logs.ts";
import { fixture, scratchFile } from "../support/scratch.ts";

const LOGS = [
  "tallow/faults.log",
  "tallow/interleaved.log",
  "tallow/crash.log",
  "avocado/dev-pnpm.log",
  "avocado/server-pretty.log",
  "chatty/logs/desktop-faults.log",
  "chatty/logs/desktop-faults.pretty.log",
  "chatty/logs/desktop-faults.jsonl",
  "chatty/logs/chatty-tui.log",
  "claude-code/session/subagents/agent-a7c1.jsonl",
  "codex/parent.jsonl",
  "codex/fork.jsonl",
  "pi/session.jsonl",
  "atif/trajectory.json",
  "otlp/collector.jsonl",
  "generic/pino.jsonl",
  "generic/structlog.jsonl",
  "generic/slog-logfmt.log",
  "generic/python-logging.log",
];

async function readOnce(path: string, chunkBytes?: number) {
  const log = await open(path, { chunkBytes });
  const everything = log.everything();
  await log.close();
  return everything;
}

describe.each(LOGS)("%s", (name) => {
  test("gives the same in chunks of any size, across threads", async () => {
    const whole = await readOnce(fixture(name));
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 40, max: 3000 }), async (chunkBytes) => {
        expect(await readOnce(fixture(name), chunkBytes)).toEqual(whole);
      }),
      { seed: 7, numRuns: 5 },
    );
  });

  test("gives the same on any schedule of appends", async () => {
    const bytes = readFileSync(fixture(name));
    const whole = await readOnce(fixture(name));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 900 }), { minLength: 3, maxLength: 30 }), async (sizes) => {
        const path = fileWith("");
        const log = await open(path);
        for (let at = 0, turn = 0; at < bytes.length; turn++) {
          const size = sizes[turn % sizes.length] + (turn % 3) * 150;
          appendFileSync(path, bytes.subarray(at, at + size));
          at += size;
          await log.source.refresh();
        }
        expect(log.everything()).toEqual(whole);
        await log.close();
      }),
      { seed: 11, numRuns: 4 },
    );
  });

  test.each<[string, (text: string) => string | Buffer]>([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR alone", (text) => text.replaceAll("\n", "\r")],
    ["a byte-order mark", (text) => `\ufeff${text}`],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["no final newline", (text) => text.trimEnd()],
    ["colour around each line", (text) => text.replace(/^.+$/gm, "\x1b[37m$&\x1b[39m")],
  ])("gives the same with %s", async (_how, resave) => {
    expect(await readOnce(fileWith(resave(textOf(name))))).toEqual(await readOnce(fixture(name)));
  });
});

async function following(content: string | Uint8Array) {
  const path = fileWith(content);
  const log = await open(path);
  const after = async (change: () => void) => {
    change();
    await log.source.refresh();
    return log.summaries();
  };
  return { ...log, path, after, append: (more: string | Uint8Array) => after(() => appendFileSync(path, more)) };
}

const note = (text: string) => `{"msg":"${text}"}\n`;

test("a half-written line is shown, then updated in place", async () => {
  const log = await following(`${note("one")}{"msg":"he`);
  expect(log.totals()).toMatchObject({ records: 1, unparsed: 1 });
  expect(await log.append('llo"}\n')).toEqual(["one", "hello"]);
  expect(log.totals()).toMatchObject({ records: 2, unparsed: 0 });
});

test("a character split between writes stays whole", async () => {
  const bytes = Buffer.from(note("😀"));
  const log = await following(bytes.subarray(0, 10));
  expect(await log.append(bytes.subarray(10))).toEqual(["😀"]);
});

test("a field on a later line of the last event still counts", async () => {
  const start = chatty(
    "TRACE",
    "chatty_gpui::render::stream",
    'start_assistant_message total_messages=2 conversation_id=Some("c1")',
  );
  const log = await following(start + chatty("ERROR", "chatty::ops", "Stream error error=first"));
  await log.append("second conv_id=c1\n");
  expect(log.fieldsAt(2)).toMatchObject({ error: "first\nsecond", conv_id: "c1" });
  expect(log.tree("c1")).toEqual(["c1", "  Turn 1 [error]"]);
});

test("after truncation nothing from before is joined to what comes", async () => {
  const log = await following(
    `${tallowSession("s1", "Hello") + tallow("tool/call", { toolCallId: "t1", name: "bash" })}{"ts":"20`,
  );
  expect(await log.after(() => truncateSync(log.path))).toEqual([]);
  expect(log.source.status.notice?.text).toContain("cleared");
  await log.append(tallow("tool/result", { toolCallId: "t1", name: "bash", ok: true }));
  expect(log.rows().map(({ line }) => line)).toEqual([1]);
  expect(log.tree("none")).toEqual(["No session id", "  bash [call not logged]"]);
});

test("a writer that keeps its place after truncation leaves zeros, which are skipped", async () => {
  const log = await following("");
  const fd = openSync(log.path, "w");
  await log.after(() => writeSync(fd, note("old").repeat(2000)));
  const shown = await log.after(() => {
    truncateSync(log.path);
    writeSync(fd, note("new"));
  });
  closeSync(fd);
  expect(shown).toEqual(["new"]);
});

test.each([
  ["as long", note("bbb").repeat(100)],
  ["longer", note("bbbb").repeat(100)],
])("a rewrite that is %s is read from the start", async (_how, content) => {
  const log = await following(note("aaa").repeat(100));
  await expect
    .poll(async () => (await log.after(() => writeFileSync(log.path, content))).every((text) => text.startsWith("b")))
    .toBe(true);
  expect(log.totals()).toMatchObject({ records: 100, unparsed: 0 });
  expect(log.source.status.notice?.text).toContain("rewritten");
});

test("rotation keeps every line once, in order, and marks the switch", async () => {
  const log = await following(note("one"));
  await log.after(() => {
    renameSync(log.path, `${log.path}.1`);
    appendFileSync(`${log.path}.1`, note("two"));
    writeFileSync(log.path, note("four"));
  });
  await log.after(() => appendFileSync(`${log.path}.1`, note("three")));
  expect(await log.append(note("five"))).toEqual(["one", "two", "three", "four", "five"]);
  expect(log.rows().map(({ line, marker }) => [line, marker])).toEqual([
    [1, null],
    [2, null],
    [3, null],
    [1, "new file"],
    [2, null],
  ]);
  expect(await log.lines("f")).toEqual([1, 2]);
});

test("a file that an editor saves over is replaced, not repeated", async () => {
  const log = await following(note("one"));
  expect(await log.after(() => renameSync(fileWith(note("one") + note("two")), log.path))).toEqual(["one", "two"]);
});

test("a file that does not exist yet opens when it does, and its format when that shows", async () => {
  const path = scratchFile();
  const source = engine.open({ id: 0, path });
  source.follow();
  await expect.poll(() => source.status.phase).toBe("waiting");
  writeFileSync(path, "   Compiling chatty v0.1.0\n".repeat(5000));
  await expect.poll(() => source.status).toMatchObject({ phase: "ready", events: 5000, format: { id: "text" } });
  appendFileSync(path, chatty("INFO", "chatty", "Starting Chatty application"));
  await expect.poll(() => source.status).toMatchObject({ events: 5001, unparsed: 5000, format: { id: "chatty" } });
});

test("cancelled indexing keeps its rows, and can be resumed", async () => {
  const path = fileWith(textOf("tallow/faults.log").repeat(40));
  engine.scanning.chunkBytes = 2000;
  const source = engine.open({ id: 0, path });
  const reading = source.refresh();
  engine.once("change", () => source.stop());
  await reading;
  expect(source.status.phase).toBe("stopped");
  expect(source.status.events).toBeLessThan(137 * 40);
  source.resume();
  await expect.poll(() => source.status).toMatchObject({ phase: "ready", events: 137 * 40, unparsed: 0 });
});

test("a record of many megabytes is clipped for showing, and can be had whole", async () => {
  const log = await open(fileWith(note("before") + note(`${"x".repeat(22e6)}needle`) + note("after")));
  const { ref } = log.rows()[1];
  expect(log.session.event(ref)).toMatchObject({
    isClipped: true,
    raw: expect.stringContaining("[clipped: 22.0 MB in all]"),
  });
  expect(log.session.event(ref, true)?.raw).toHaveLength(22e6 + 16);
  expect(await log.lines("needle")).toEqual([2]);
});
