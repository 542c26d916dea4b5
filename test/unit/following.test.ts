import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { FileMembers } from "../../electron/engine/sources/files/members.ts";
import { engine, fileWith, following, open, textOf } from "../support/engine.ts";
import { chatty } from "../support/logs.ts";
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

test("a log of more shapes than are kept gives the same in chunks", async () => {
  const word = (at: number) => at.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
  const lines = Array.from({ length: 1500 }, (_, at) =>
    chatty("INFO", "chatty_core::sync", `Saved ${word((at * at) % 331)} note="a b" conv_id=c${at % 7}`),
  );
  const path = fileWith(lines.join(""));
  const whole = await readOnce(path);
  expect(whole.events.map(({ fields }) => fields.conv_id)).toEqual(lines.map((_, at) => `c${at % 7}`));
  expect(await readOnce(path, 9000)).toEqual(whole);
});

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

test("a reading that is stopped after its last whole line still shows the unfinished one when it is resumed", async () => {
  const source = engine.open({ id: 9000, path: fileWith(textOf("tallow/faults.log").trimEnd()) });
  // Looking for further files is the last thing that a reading waits for.
  vi.spyOn(FileMembers.prototype, "findMore").mockImplementationOnce(async () => {
    source.stop();
    return [];
  });
  await source.refresh();
  expect(source.status).toMatchObject({ phase: "stopped" });
  source.resume();
  await source.refresh();
  expect(source.status).toMatchObject({ phase: "ready", events: 137, progress: 1 });
});
