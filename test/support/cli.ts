import { spawn, spawnSync } from "node:child_process";
import { onTestFinished } from "vitest";
import { CLI, isolatedEnv } from "./scratch.ts";

export function turnscope(args: string[], input?: string | Buffer, env = isolatedEnv()) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    input,
    env,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const objects = () =>
    stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { status, stdout, stderr, objects, json: () => JSON.parse(stdout) };
}

/** For a command that goes on until the test ends. */
export function startTurnscope(args: string[], env = isolatedEnv()) {
  const child = spawn(process.execPath, [CLI, ...args], { env });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  onTestFinished(() => void child.kill());
  return {
    child,
    output,
    objects: () =>
      output.stdout
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}
