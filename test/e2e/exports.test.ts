import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import type { Running } from "../support/app.ts";
import { launch } from "../support/app.ts";
import { fileWith, textOf } from "../support/engine.ts";
import { copyOf, fixture, scratchFile } from "../support/scratch.ts";
import { startApp, textIn } from "../support/window.ts";

/** The system's save dialog cannot be driven, so it is told its answer. */
async function exportTo({ app, page, button }: Running, path: string, choice: RegExp) {
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, path);
  await button("Export").click();
  await page.getByRole("radio", { name: choice }).check();
  await button("Export…").click();
}

test("the timeline is exported as it stands, but never over an open source", async () => {
  const other = copyOf("tallow/healthy.log");
  const running = await startApp([fixture("tallow/faults.log"), other]);
  const { page, rowCount } = running;
  await page.getByRole("combobox", { name: "Query" }).fill("evt:call name:bash");
  await expect.poll(rowCount).toSatisfy((count) => count > 0 && count < 20);
  const path = scratchFile("calls.jsonl");
  await exportTo(running, path, /^JSON lines/);
  await page.getByText(/^Exported /).waitFor();
  expect(readFileSync(path, "utf8").trimEnd().split("\n").length).toBe(await rowCount());

  await exportTo(running, other, /^CSV/);
  await textIn(page.getByRole("alert")).toContain("it belongs to a source");
  expect(readFileSync(other, "utf8")).toBe(textOf("tallow/healthy.log"));
});

test("the dialog offers what the source can give, and says whether secrets are masked", async () => {
  const { page, menu, timeline } = await startApp([fixture("tallow/crash.log")]);
  await timeline.waitFor();
  await page.keyboard.press("ControlOrMeta+e");
  await textIn(page.getByRole("dialog")).toMatch(/JSON lines.*web page.*Secrets are masked/);
  expect(await page.getByRole("radio").count()).toBe(4);
  await menu("toggleSecrets");
  await textIn(page.getByRole("dialog")).toContain("the file will hold them");
});

test("an export that is cancelled, or cut off by quitting, leaves no file", async () => {
  const running = await launch([fileWith(textOf("tallow/faults.log").repeat(5000))]);
  const path = scratchFile("all.csv");
  const files = () => readdirSync(dirname(path));
  try {
    await exportTo(running, path, /^CSV/);
    await running.button("Cancel the export").click();
    await running.page.getByText("Export cancelled").waitFor();
    await expect.poll(files).toEqual([]);
    await exportTo(running, path, /^CSV/);
    await expect.poll(files).toHaveLength(1);
  } finally {
    await running.app.close();
  }
  await expect.poll(files).toEqual([]);
});

test("a finding and a conversation are copied for a model", async () => {
  const { page, tab, button, clipboard } = await startApp([fixture("chatty/logs/desktop-faults.log")]);
  await tab("Findings");
  const card = page.getByRole("listitem", { name: "Tool failed, cause lost" });
  await card.getByRole("button", { name: "Copy for a model" }).click();
  await page.getByText(/^Copied .* with secrets masked/).waitFor();
  expect(await clipboard()).toMatch(/What happened.*Line 106.*- write_file/s);
  await tab("Trace");
  await button("Copy for a model").click();
  await expect.poll(clipboard).toMatch(/## Findings.*## Conversation: /s);
});
