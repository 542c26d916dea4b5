import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launch } from "../support/app.ts";
import { fixture, scratchFolder } from "../support/scratch.ts";
import { HOUR_MS, plant, plantSession } from "../support/transcripts.ts";

async function start(sources: string[], home: string) {
  const running = await launch(sources, home);
  onTestFinished(() => running.app.close());
  const { page } = running;
  const list = page.getByRole("listbox", { name: "Found sources" });
  return {
    ...running,
    rows: list.getByRole("option"),
    cursor: list.getByRole("option", { selected: true }),
    filter: page.getByRole("searchbox", { name: "Filter sources" }),
    shows: (tally: string) =>
      page.getByLabel("Sources found").getByText(tally, { exact: true }).waitFor({ timeout: 40_000 }),
  };
}

test("lists 5,000 transcripts, keeps up with them, and opens one from the keyboard", async () => {
  const home = scratchFolder();
  const paths = Array.from({ length: 5000 }, (_, at) =>
    plantSession(home, `s${at}`, `Task ${at}.`, 600_000 + at * HOUR_MS, `/code/p${at % 50}`),
  );
  const { page, rows, cursor, filter, shows, timeline, button, problems } = await start([], home);
  await shows("5,000 sources");
  await rows.getByText("Task 0.").waitFor();
  expect(await rows.first().innerText()).toMatch(/^Claude Code\sTask 0\.\s\/code\/p0\s+1\d min ago\s\d+ B$/);
  expect(await rows.count()).toBeLessThan(50);

  await page.keyboard.press("ArrowDown");
  await cursor.getByText("Task 1.").waitFor();
  plantSession(home, "new", "Use the key sk-ant-api03-Zk3Vq8Lm2Xw9Rt5Yb7Nc4Hd6Jf1Gs0Pa");
  await shows("5,001 sources");
  expect(await rows.first().innerText()).toMatch(/Use the key hidden[\s\S]*live/);
  expect(await cursor.innerText()).toContain("Task 1.");
  appendFileSync(paths[0], "\n");
  await rows.first().filter({ hasText: "Task 0." }).getByText("live").waitFor();

  await page.keyboard.press("Tab");
  await page.keyboard.press("End");
  await cursor.getByText("Task 4999.").waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("task 4321.");
  await shows("1 of 5,001");
  await page.keyboard.press("Enter");
  await timeline.getByText("Task 4321.").waitFor();

  await button("On this machine").click();
  await filter.waitFor();
  await page.keyboard.press("Escape");
  await timeline.waitFor();
  await page.keyboard.press("ControlOrMeta+p");
  await shows("5,001 sources");
  expect(problems).toEqual([]);
}, 120_000);

test("lists a folder, notices new sources, opens them as one, and is there after a restart", async () => {
  const [home, folder] = [scratchFolder(), scratchFolder()];
  const healthy = readFileSync(fixture("tallow/healthy.log"));
  plant(join(folder, "first.log"), healthy, HOUR_MS);
  plant(join(folder, "picture.png"), Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0\0\0\0\0", "latin1"));
  plant(join(folder, "NOTES"), "Not a log.\n");
  // Settings from before folders could be opened.
  const older = await launch([], home);
  await older.menu("themeDark");
  await older.app.close();
  const settingsPath = join(home, "turnscope/settings.json");
  const { openFolders, ...settings } = JSON.parse(readFileSync(settingsPath, "utf8"));
  plant(settingsPath, JSON.stringify({ ...settings, recentFiles: ["/logs/kept.log"] }));

  const first = await start([folder], home);
  await first.shows("1 source");
  await first.button("kept.log").waitFor();
  plant(join(folder, "deeper/second.log"), healthy);
  await first.shows("2 sources");
  expect(await first.rows.first().innerText()).toMatch(/^tallow[\s\S]*live/);
  await first.button("Open all as one").click();
  await expect.poll(first.rowCount, { timeout: 15_000 }).toBe(2 * 88);
  await first.app.close();

  const second = await start([], home);
  await expect.poll(second.rowCount, { timeout: 15_000 }).toBe(2 * 88);
  const places = second.page.getByRole("list", { name: "Places" });
  await places.getByTitle(folder).click();
  await second.shows("2 sources");
  rmSync(folder, { recursive: true });
  await second.page.getByText("The folder is no longer there.").waitFor();
  await second.menu("closeSource");
  await places.getByTitle(folder).waitFor({ state: "detached" });
});
