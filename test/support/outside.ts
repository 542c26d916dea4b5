import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

interface Options {
  env: Record<string, string>;
  cwd?: string;
}

/** Starts a program that opens the app, and drives its window through the debugging port, which no fuse closes. */
export async function openFromOutside(program: string, args: string[], options: Options) {
  const child = spawn(program, ["--remote-debugging-port=0", ...args], options);
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text;
  });
  await expect.poll(() => stderr).toMatch(/ws:\S+\s/);
  const browser = await chromium.connectOverCDP(stderr.match(/ws:\S+/)[0]);
  const [context] = browser.contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent("page"));
  page.setDefaultTimeout(20_000);
  return {
    child,
    page,
    sources: page.getByRole("list", { name: "Sources" }).getByRole("listitem"),
    rowCount: async () => Number(await page.getByRole("grid", { name: "Timeline" }).getAttribute("aria-rowcount")),
  };
}
