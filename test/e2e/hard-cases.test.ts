import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { launch } from "../support/app.ts";
import { fileWith } from "../support/engine.ts";
import { note, tallow } from "../support/logs.ts";
import { scratchFile, scratchFolder } from "../support/scratch.ts";
import { startApp, textIn } from "../support/window.ts";

const stamped = (...times: string[]) => times.map((time) => `{"time":"${time}","msg":"m"}\n`).join("");

test("a 22 MB tool result is clipped with its size shown, and can be searched and copied whole", async () => {
  const result = tallow("tool/result", {
    name: "bash",
    ok: true,
    output: `${"some output\n".repeat(22e6 / 13)}needle`,
  });
  const { page, timeline, inspector, rowCount, clipboard } = await startApp([
    fileWith(tallow("turn/start") + result + tallow("turn/end")),
  ]);
  await expect.poll(rowCount).toBe(3);
  await timeline.locator('[aria-rowindex="2"]').click();
  await textIn(inspector).toContain("22.0 MB");
  await page.keyboard.press("y");
  await expect.poll(async () => (await clipboard()) === result.trimEnd()).toBe(true);
  await page.getByRole("combobox", { name: "Query" }).fill("needle");
  await expect.poll(rowCount).toBe(1);
});

test("odd times are flagged quietly, and the encoding is shown", async () => {
  const text = stamped("2026-03-01T10:00:02Z", "2026-03-01T10:00:01Z", "2071-03-01T10:00:00Z", "2026-03-01T10:00:03Z");
  const { page, timeline } = await startApp([fileWith(Buffer.from(`\ufeff${text}`, "utf16le"))]);
  await textIn(timeline.locator(".badge.muted")).toBe("earlier 2071-03-01 2026-03-01");
  await textIn(page.locator(".status-bar")).toContain("UTF-16LE");
  expect([await page.getByRole("alert").count(), await page.getByLabel("Zone assumed").count()]).toEqual([0, 0]);
});

test("the zone assumed for bare times is shown and changed, rotated files are offered, and both are kept", async () => {
  const home = scratchFolder();
  const path = fileWith(stamped("2026-07-01T12:00:00"));
  writeFileSync(`${path}.1`, stamped("2026-07-01T03:00:00-06:00"));
  const first = await launch([path], home);
  await textIn(first.timeline).toContain("12:00:00");
  expect(await first.page.getByLabel("Zone assumed").inputValue()).toBe("UTC");
  await first.page.getByLabel("Zone assumed").selectOption("Europe/Paris");
  await textIn(first.timeline).toContain("10:00:00");
  await first.button("Include 1 rotated file").click();
  await expect.poll(first.rowCount).toBe(2);
  await first.page.getByLabel("Format").selectOption("pino");
  await first.page.getByLabel("Format").selectOption("Detect");
  await textIn(first.page.getByLabel("Format")).toContain("(detected)");
  await first.app.close();

  const { timeline, button, rowCount } = await startApp([], home);
  await textIn(timeline).toMatch(/09:00:00.*10:00:00/);
  await button("Leave out 1 rotated file").click();
  await expect.poll(rowCount).toBe(1);
});

test("--zone and --rotated reach the window", async () => {
  const path = fileWith(stamped("2026-07-01T12:00:00"));
  writeFileSync(`${path}.1`, stamped("2026-07-01T11:00:00"));
  const { timeline } = await startApp(["--zone=-06:00", "--rotated", path]);
  await textIn(timeline).toMatch(/17:00:00.*18:00:00/);
});

test("filter by (a+)+$ over a line of 40 a: the window stays live, and the run times out", async () => {
  const { page, rowCount } = await startApp([fileWith(`${"a".repeat(40)}!\nother\n`)]);
  const query = page.getByRole("combobox", { name: "Query" });
  await query.fill("/(a+)+$/");
  await textIn(page.getByRole("alert")).toContain("takes too long");
  await query.fill("/(/");
  await textIn(page.getByRole("alert")).toMatch(/group/i);
  await query.fill("other");
  await expect.poll(rowCount).toBe(1);
});

test.runIf(process.platform === "linux")("a named pipe opens before it has a writer", async () => {
  const path = scratchFile();
  execFileSync("mkfifo", [path]);
  const { timeline } = await startApp([path]);
  await writeFile(path, note("through the pipe"));
  await textIn(timeline).toContain("through the pipe");
});

test("a bookmark outlives a killed engine and a vanished file", async () => {
  const path = fileWith(note("one") + note("two"));
  const { app, page, home, timeline } = await startApp([path]);
  await timeline.locator('[aria-rowindex="2"]').click();
  await page.keyboard.press("m");
  await timeline.getByLabel("Bookmarked").waitFor();
  renameSync(path, `${path}.away`);
  process.kill(
    await app.evaluate(({ app }) => app.getAppMetrics().find(({ name }) => name === "Turnscope engine").pid),
    "SIGKILL",
  );
  await page.getByText("Waiting for app.log").waitFor();
  expect(JSON.parse(readFileSync(`${home}/turnscope/settings.json`, "utf8")).bookmarks).toHaveLength(1);
  renameSync(`${path}.away`, path);
  await timeline.getByLabel("Bookmarked").waitFor();
});
