import { spawnSync } from "node:child_process";
import { describe, expect, test, vi } from "vitest";
import { program } from "../../electron/cli/program.ts";
import { withProgress } from "../../electron/cli/progress.ts";
import { turnscope } from "../support/cli.ts";
import { fileWith, textOf } from "../support/engine.ts";
import { CLI, fixture, isolatedEnv } from "../support/scratch.ts";

const COMMAND = `'${process.execPath}' '${CLI}'`;

test.each(program().commands.map((command) => command.name()))("%s has help with examples", (name) => {
  expect(turnscope([name, "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Examples:\n  turnscope ${name}`),
  });
});

test("a mistyped command is not waited for as a file", () => {
  expect(turnscope(["sumary"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("unknown command 'sumary'"),
  });
});

describe.runIf(process.platform === "linux")("in a shell", () => {
  const run = (line: string, env = {}) =>
    spawnSync("bash", ["-c", line], { env: { ...isolatedEnv(), ...env }, encoding: "utf8" });

  test.each([
    [{ NO_COLOR: undefined }, true],
    [{ NO_COLOR: "1" }, false],
  ])("a terminal with %o gets colour: %s", (env, hasColour) => {
    const terminal = { TERM: "xterm-256color", CI: undefined, FORCE_COLOR: undefined, ...env };
    const { stdout } = run(`script -qec "${COMMAND} doctor '${fixture("tallow/faults.log")}'" /dev/null`, terminal);
    expect([stdout.includes("Tool failed"), stdout.includes("\x1b[")]).toEqual([true, hasColour]);
  });

  test.each([
    ["query", 0],
    ["export --as csv", 0],
    ["doctor --fail-on warn", 1],
  ])("%s into a closed pipe says nothing, and exits with %i", (command, status) => {
    const log = fileWith(textOf("tallow/faults.log").repeat(50));
    expect(run(`${COMMAND} ${command} '${log}' | true; exit \${PIPESTATUS[0]}`)).toMatchObject({ status, stderr: "" });
  });
});

test.each([
  [true, ["\rReading \ufffd[31m… 25%\x1b[K", "\r\x1b[K"]],
  [false, []],
])("long work shows progress and takes it back, if standard error is a terminal: %s", async (isTTY, shown) => {
  const write = vi.fn();
  vi.useFakeTimers();
  vi.stubEnv("TERM", "xterm");
  const stderr = vi.spyOn(process, "stderr", "get").mockReturnValue({ isTTY, columns: 80, write } as never);
  const work = withProgress("Reading \x1b[31m", new Promise((resolve) => setTimeout(resolve, 450)), () => 0.25);
  await vi.advanceTimersByTimeAsync(450);
  await work;
  stderr.mockRestore();
  vi.useRealTimers();
  expect(write.mock.calls.flat()).toEqual(shown);
});
