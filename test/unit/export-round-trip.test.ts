import { cpSync, existsSync, globSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { conversationRoots } from "../../electron/engine/pages/conversations.ts";
import { fileWith, open, textOf } from "../support/engine.ts";
import { checkAtif, checkOtlp } from "../support/export-schemas.ts";
import { exported, jobFor } from "../support/exports.ts";
import { REFERENCE } from "../support/generator.ts";
import { copyOf, fixture, scratchFolder } from "../support/scratch.ts";

const FIXTURES = [
  "tallow/faults.log",
  "tallow/healthy.log",
  "tallow/interleaved.log",
  "avocado/chat-telemetry.ndjson",
  "avocado/server.log",
  "avocado/server-pretty.log",
  "chatty/logs/desktop-faults.log",
  "chatty/logs/desktop-faults.guide-filter.log",
  "chatty/logs/chatty-tui.log",
  "chatty/db/conversations.db",
  "chatty/db/conversations-v1.db",
];

const SAMPLES = join(REFERENCE, "samples");
const samples = existsSync(SAMPLES)
  ? globSync("{claude-code,codex,pi,atif,otlp}/**/*.{json,jsonl}", { cwd: SAMPLES })
  : [];

type Opened = Awaited<ReturnType<typeof open>>;

function figuresOf({ userTurns, toolCalls, failedToolCalls, input, cacheRead, cacheWrite, output }) {
  return { userTurns, toolCalls, failedToolCalls, input, cacheRead, cacheWrite, output };
}

function wholeFigures({ totals }: Opened) {
  return figuresOf({ ...totals(), ...totals().tokens });
}

async function checkRoundTrip(path: string) {
  const original = await open(path);
  const { id, session, reader } = original;
  if (!reader().format.conversations?.nouns.turn) return false;
  const all = await exported(original, "otlp");
  checkOtlp(all.text);
  const traces = await open(all.path);
  expect({ as: "otlp", ...wholeFigures(traces) }).toEqual({ as: "otlp", ...wholeFigures(original) });
  expect(traces.totals().conversations).toBe(conversationRoots(reader()).length);
  for (const { ref, id: name } of session.conversations(id, 0, 1000).items) {
    const one = await exported(original, "atif", { conversation: ref });
    checkAtif(JSON.parse(one.text));
    const trajectory = await open(one.path);
    expect({ name, ...wholeFigures(trajectory) }).toEqual({ name, ...figuresOf(session.trace(ref)?.totals) });
    await trajectory.close();
  }
  await Promise.all([original.close(), traces.close()]);
  return true;
}

describe("ATIF and OTLP are valid, and open again with the same turns, calls, failures and tokens", () => {
  test.each(FIXTURES)("%s", async (name) => {
    expect(await checkRoundTrip(copyOf(name))).toBe(true);
  });

  test.for(samples)("sample %s", async (name, { skip }) => {
    skip(!(await checkRoundTrip(join(SAMPLES, name))), "it holds no conversations");
  });
});

test("OTLP marks made-up times, and gives no length to a step of unknown duration", async () => {
  const spansOf = async (path: string) => checkOtlp((await exported(await open(path), "otlp")).text);
  const isMadeUp = ({ attributes }) => attributes["turnscope.start_made_up"] === true;
  const logged = await spansOf(fixture("tallow/faults.log"));
  const unknown = logged.filter(({ attributes }) => attributes["turnscope.duration_unknown"]);
  expect(logged.filter(({ name }) => name.startsWith("execute_tool")).some(isMadeUp)).toBe(false);
  expect(unknown.length).toBeGreaterThan(0);
  expect(unknown.map((span) => span.endTimeUnixNano)).toEqual(unknown.map((span) => span.startTimeUnixNano));
  expect((await spansOf(fixture("avocado/server-pretty.log"))).every(isMadeUp)).toBe(true);
});

test("a long OTLP export is many requests, each of which a collector takes", async () => {
  const original = await open(fileWith(textOf("tallow/faults.log").repeat(40)));
  const { text, path } = await exported(original, "otlp");
  const sizes = text
    .trimEnd()
    .split("\n")
    .map((line) => Buffer.byteLength(line));
  expect(sizes.length).toBeGreaterThan(1);
  expect(Math.max(...sizes)).toBeLessThan(1e6);
  expect(wholeFigures(await open(path))).toEqual(wholeFigures(original));
});

test.each(["atif", "otlp"] as const)("%s keeps the words, and which turns failed", async (as) => {
  const reopened = async (original: Opened, id: string) =>
    open((await exported(original, as, { conversation: original.conversation(id) })).path);
  const said = ({ session, conversation }: Opened) =>
    session
      .messages(conversation("ca604"), 0, 100)
      .items.flatMap(({ role, text }) => (text && role !== "system" ? text : []));
  const database = await open(copyOf("chatty/db/conversations.db"));
  const copy = await reopened(database, "ca604");
  expect(said(copy)).toEqual(said(database));
  expect(copy.tree("ca604").join("\n")).toMatch(/shell_execute.*rm -r .cache \[refused\]/);
  const telemetry = await open(fixture("avocado/chat-telemetry.ndjson"));
  const failures = ({ session, id }: Opened) =>
    session.conversations(id, 0, 10).items.find((row) => row.id === "dev")?.failures;
  expect(failures(telemetry)).toBeGreaterThan(0);
  expect(failures(await reopened(telemetry, "dev"))).toBe(failures(telemetry));
});

test.skipIf(samples.length === 0)("a transcript's sub-agent files are cited, and never written over", async () => {
  const folder = scratchFolder();
  cpSync(join(SAMPLES, "claude-code/subagents"), folder, { recursive: true });
  const [main] = globSync("*.jsonl", { cwd: folder });
  const [agent] = globSync("**/agent-*.jsonl", { cwd: folder });
  const original = await open(join(folder, main));
  for (const as of ["jsonl", "csv", "markdown"] as const)
    expect((await exported(original, as)).text).toContain(basename(agent));
  const job = jobFor(original, "csv");
  await job.saveAs(join(folder, agent));
  expect(job.status.error).toContain("it belongs to a source");
});
