import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { note } from "../support/logs.ts";
import { openFromOutside } from "../support/outside.ts";
import { copyOf, fixture, isolatedEnv, ROOT, scratchFile, scratchFolder } from "../support/scratch.ts";
import { textIn } from "../support/window.ts";

const run = promisify(execFile);
const AS_ROOT = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

describe.runIf(process.platform === "linux")("the packaged app", () => {
  const output = scratchFolder();
  const folder = join(output, process.arch === "x64" ? "linux-unpacked" : `linux-${process.arch}-unpacked`);
  const program = join(folder, "turnscope-app");
  const open = (args: string[], env = isolatedEnv()) => openFromOutside(program, [...AS_ROOT, ...args], { env });

  beforeAll(async () => {
    await run("npm", ["run", "package", "--", "--dir", `--config.directories.output=${output}`], { cwd: ROOT });
  }, 240_000);

  test("opens the demo, with its database", async () => {
    const { page, sources } = await open([]);
    await page.getByRole("button", { name: "Try the demo data" }).click();
    await expect.poll(() => sources.count()).toBe(4);
    await page.getByRole("button", { name: /^conversations\.db/ }).click();
    await page.getByText("Release notes draft").click();
    await page.getByRole("tab", { name: "Trace" }).click();
    await page.getByRole("tree", { name: "Trace" }).getByRole("treeitem").first().waitFor();
  });

  test("reads, caches and searches a log that takes worker threads", async () => {
    const log = scratchFile();
    writeFileSync(log, (note("hay ".repeat(55)).repeat(999) + note("needle")).repeat(300));
    const env = isolatedEnv();
    const { page, rowCount } = await open([log], env);
    await expect.poll(rowCount).toBe(300_000);
    await expect
      .poll(() => readdirSync(join(env.TURNSCOPE_HOME, "indexes")))
      .toEqual([expect.stringMatching(/entry$/)]);
    await page.getByRole("combobox", { name: "Query" }).fill("needle");
    await expect.poll(rowCount).toBe(300);
  });

  test("estimates a cost from the price list", async () => {
    const log = scratchFile("session.jsonl");
    const usage = { input_tokens: 100_000, output_tokens: 10_000 };
    const common = { sessionId: "s", timestamp: "2026-03-01T12:00:00Z", cwd: "/work", version: "2.0.0" };
    const answer = { id: "m", role: "assistant", model: "claude-sonnet-4-20250514", content: [], usage };
    const records = [
      { ...common, type: "user", uuid: "a", parentUuid: null, message: { role: "user", content: "Hello" } },
      { ...common, type: "assistant", uuid: "b", parentUuid: "a", message: answer },
    ];
    writeFileSync(log, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    const { page } = await open([log]);
    await page.getByRole("tab", { name: "Insights" }).click();
    // At $3 and $15 a million.
    await textIn(page.locator("body")).toContain("$0.45");
  });

  test("takes a second start's files, from that one's folder and with its options", async () => {
    // A socket must fit below the temporary folder.
    const env = { ...isolatedEnv(), TMPDIR: tmpdir() };
    const { page, sources, rowCount } = await open([fixture("avocado/chat-telemetry.ndjson")], env);
    await expect.poll(rowCount).toBe(538);
    const cwd = dirname(copyOf("tallow/faults.log"));
    await run(program, [...AS_ROOT, "faults.log"], { env, cwd });
    await expect.poll(rowCount).toBe(137);
    await run(program, [...AS_ROOT, "--format", "text", "faults.log"], { env, cwd });
    await expect.poll(() => page.getByLabel("Format").inputValue()).toBe("text");

    const piped = await open(["-"], env);
    piped.child.stdin.write(note("one") + note("two"));
    await expect.poll(piped.rowCount).toBe(2);
    const elsewhere = await open([fixture("tallow/faults.log")]);
    await expect.poll(elsewhere.rowCount).toBe(137);
    expect(await sources.count()).toBe(2);
  });

  test("opens although it can neither keep settings nor listen for a second start", async () => {
    const log = copyOf("tallow/faults.log");
    const deep = scratchFile("x".repeat(100));
    mkdirSync(deep);
    for (const hindrance of [{ TURNSCOPE_HOME: join(log, "below-a-file") }, { TMPDIR: deep }]) {
      const { rowCount } = await open([log], { ...isolatedEnv(), ...hindrance });
      await expect.poll(rowCount).toBe(137);
    }
  });

  test("cannot be made to run other code as Node", async () => {
    const script = scratchFile("exit.cjs");
    writeFileSync(script, "process.exit(9)\n");
    const env = { ...isolatedEnv(), ELECTRON_RUN_AS_NODE: "1", NODE_OPTIONS: `--require ${script}` };
    // Were the inspector allowed, this would stop the app before its first line.
    const { rowCount } = await open(["--inspect-brk=0", script], env);
    await expect.poll(rowCount).toBe(1);
  });

  test("carries the licences of its fonts and libraries", () => {
    const licenses = readFileSync(join(folder, "resources/THIRD-PARTY-LICENSES.md"), "utf8");
    for (const part of ["inter ", "jetbrains-mono ", "SIL OPEN FONT LICENSE", "## react ", "## commander "])
      expect(licenses).toContain(part);
  });
});
