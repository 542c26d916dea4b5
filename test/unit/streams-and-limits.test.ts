import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { watchFile } from "../../electron/engine/sources/watch.ts";
import { SettingsFile } from "../../electron/host/settings-file.ts";
import { startTurnscope, turnscope } from "../support/cli.ts";
import { fileWith, textOf } from "../support/engine.ts";
import { note } from "../support/logs.ts";
import { CLI, fixture, isolatedEnv, scratchFile } from "../support/scratch.ts";

const isLinux = process.platform === "linux";

test.each<[string, (text: string) => Buffer]>([
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["gzip", gzipSync],
  ["zstd", zstdCompressSync],
])("%s on standard input is read whole, and followed as it comes", async (_how, encode) => {
  const bytes = encode(textOf("tallow/faults.log"));
  const expected = turnscope(["query", fixture("tallow/faults.log"), "--json"]).objects();
  expect(turnscope(["query", "-", "--json"], bytes).objects()).toEqual(expected);
  const command = startTurnscope(["query", "-", "--follow", "--json"]);
  for (const [start, end] of [
    [0, 1],
    [1, 25],
    [25, 2001],
  ]) {
    command.child.stdin.write(bytes.subarray(start, end));
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
  command.child.stdin.end(bytes.subarray(2001));
  await once(command.child, "close");
  expect([command.objects(), command.output.stderr]).toEqual([expected, ""]);
});

test("a database on standard input is read, and a stream can be exported to a file", () => {
  const path = fixture("chatty/db/conversations.db");
  expect(turnscope(["summary", "-", "--json"], readFileSync(path)).json()).toEqual(
    turnscope(["summary", path, "--json"]).json(),
  );
  expect(turnscope(["export", "-", "--as", "csv", "-o", scratchFile()], note("one")).status).toBe(0);
});

test.runIf(isLinux)("a named pipe is read until its writer closes it", async () => {
  const path = scratchFile();
  execFileSync("mkfifo", [path]);
  const command = startTurnscope(["query", path, "--count"]);
  await Promise.all([writeFile(path, "one\ntwo\n"), once(command.child, "close")]);
  expect(command.output.stdout).toBe("2\n");
});

test("--follow prints an event again, marked, when lines join it late", async () => {
  const path = fileWith("2026-01-01 10:00:00,000 ERROR app: failed\n");
  const command = startTurnscope(["query", path, "--follow", "--json"]);
  await expect.poll(() => command.objects().length).toBe(1);
  appendFileSync(path, "Traceback (most recent call last):\nKeyError: 'id'\n2026-01-01 10:00:01,000 INFO app: on\n");
  await expect
    .poll(command.objects)
    .toMatchObject([
      { line: 1 },
      { line: 1, isRevised: true, fields: { stack: expect.stringContaining("KeyError") } },
      { line: 4 },
    ]);
});

test.runIf(isLinux)("a command that is killed while it reads standard input leaves no file behind", async () => {
  const env = isolatedEnv();
  const command = startTurnscope(["query", "-", "--follow", "--json"], env);
  command.child.stdin.write(gzipSync(note("one")));
  await expect.poll(() => command.objects().length).toBe(1);
  command.child.kill("SIGKILL");
  await once(command.child, "close");
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

describe.runIf(isLinux)("a clear refusal, and no file left behind", () => {
  const MEMORY_CAP = "-d 2500000";
  const FULL_DISK = "-f 100";
  const MEGABYTE = note("x".repeat(1013)).repeat(1024);
  const repeated = (bytes: Buffer, times: number) => fileWith(Buffer.concat(Array(times).fill(bytes)));

  function endlessRecord() {
    const path = fileWith(`${note("one")}{"msg":"`);
    truncateSync(path, 3e9);
    appendFileSync(path, '"}\n');
    return path;
  }

  test.each<[string, string, () => string[]]>([
    ["the record at line 2 is over the limit of 256 MiB", MEMORY_CAP, () => ["summary", endlessRecord()]],
    ["limit of 200 million lines", MEMORY_CAP, () => ["summary", fileWith(Buffer.alloc(520e6, "x\n"))]],
    [
      "more than 500 times its size",
      MEMORY_CAP,
      () => ["summary", repeated(zstdCompressSync(Buffer.alloc(1 << 24, `${"x".repeat(1e5)}\n`)), 5000)],
    ],
    ["temporary file is over the size", FULL_DISK, () => ["summary", fileWith(gzipSync(MEGABYTE))]],
    ["standard input: a temporary file", FULL_DISK, () => ["summary", "-"]],
    ["standard input: a temporary file", FULL_DISK, () => ["query", "-", "--follow"]],
  ])("%s, under ulimit %s", (words, limit, args) => {
    const env = isolatedEnv();
    const command = ["-c", `ulimit ${limit}; exec "$@"`, "sh", process.execPath, CLI, ...args()];
    const { status, stderr } = spawnSync("sh", command, { env, input: MEGABYTE, encoding: "utf8" });
    expect([status, stderr, readdirSync(env.TMPDIR)]).toEqual([2, expect.stringContaining(words), []]);
  });
});

test.runIf(isLinux)("a full disk loses no bookmark, and leaves no temporary file", () => {
  const path = scratchFile("settings.json");
  const settings = new SettingsFile(path);
  const mark = (note: string) =>
    settings.update(({ bookmarks }) => ({
      bookmarks: [...bookmarks, { path, offset: 0, line: 1, checksum: 0, note }],
    }));
  const saved = () => new SettingsFile(path).current.bookmarks.map(({ note }) => note);
  mark("before");
  symlinkSync("/dev/full", `${path}.${process.pid}.tmp`);
  mark("while full");
  expect([saved(), settings.problem, readdirSync(dirname(path))]).toEqual([
    ["before"],
    expect.stringContaining("no space"),
    ["settings.json"],
  ]);
  mark("after");
  expect(saved()).toEqual(["before", "while full", "after"]);
});

test("an idle source is looked at the less often, the more a look costs", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const looksInAMinute = async (costMs: number) => {
    let looks = 0;
    const stop = watchFile(scratchFile(), () => new Promise((resolve) => setTimeout(resolve, costMs, ++looks > 0)));
    await vi.advanceTimersByTimeAsync(60_000);
    stop();
    return looks;
  };
  expect(await looksInAMinute(1)).toBeGreaterThan(200);
  expect((await looksInAMinute(40)) * 40).toBeLessThan(600);
});
