import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fileWith } from "../support/engine.ts";
import { tallow, tallowSession } from "../support/logs.ts";
import { copyOf, fixture } from "../support/scratch.ts";
import { startApp, textIn } from "../support/window.ts";

test("a finding leads to its line and its step, which are marked", async () => {
  const { page, tab, tree } = await startApp([fixture("chatty/logs/desktop-faults.log")]);
  await tab("Findings");
  const card = page.getByRole("listitem", { name: "Tool failed, cause lost" });
  await card.getByRole("button", { name: "Line 106" }).click();
  await textIn(page.locator(".note.bad")).toContain("write_file reported only");
  await card.getByRole("button", { name: "Show in timeline" }).click();
  await textIn(page.locator("#selected-event")).toMatch(/^106 .*Tool failed, cause lost/);
  await tab("Findings");
  await card.getByRole("button", { name: "Show in trace" }).click();
  await textIn(tree.locator("#selected-step")).toMatch(/^write_file/);
  await tree.locator("#selected-step").getByTitle("Tool failed, cause lost").waitFor();
});

test("findings come and go as the log grows", async () => {
  const path = fileWith(tallowSession("s", "Go") + tallow("tool/call", { toolCallId: "t", name: "bash", args: {} }));
  const { page, tab } = await startApp([path]);
  await tab("Findings");
  const waiting = page.getByRole("listitem", { name: "No result yet" });
  await waiting.waitFor();
  appendFileSync(path, tallow("tool/result", { toolCallId: "t", name: "bash", ok: false, durationMs: 3 }));
  await page.getByRole("listitem", { name: "Tool failed" }).waitFor();
  expect(await waiting.count()).toBe(0);
});

test("two open logs are compared", async () => {
  const { page, tab, button } = await startApp([fixture("tallow/faults.log"), fixture("tallow/healthy.log")]);
  await button(/^healthy\.log/).click();
  await tab("Findings");
  await button("Compare").click();
  await textIn(page.getByRole("region", { name: "Findings gone" })).toContain("flaky.sh");
  await button("Swap the sides").click();
  await textIn(page.getByRole("region", { name: "New findings" })).toContain("flaky.sh");
});

test("in a database, evidence names its conversation and shows the call itself", async () => {
  const { page, tab, button } = await startApp([copyOf("chatty/db/conversations.db")]);
  await tab("Findings");
  await button("ca604e28 · message 3, item 0").click();
  await textIn(page.getByRole("complementary", { name: "Inspector" })).toMatch(/^read_file.*Failure filed as success/);
});
