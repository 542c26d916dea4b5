import { expect, test } from "vitest";
import { HOSTILE, planted, SECRETS, TRACE_OF_SECRET } from "../support/hostile.ts";
import { rewritten } from "../support/samples.ts";
import { scratchFolder } from "../support/scratch.ts";
import { plantSession } from "../support/transcripts.ts";
import { startApp } from "../support/window.ts";

const PAYLOADS = SECRETS.slice(0, 15).map((secret, at) => `${secret} ${HOSTILE[at % HOSTILE.length]}`);

async function expectInert({ page, app }, where: string) {
  // The markup holds tooltips and accessible names too.
  expect((await page.content()).match(new RegExp(`.{0,80}${TRACE_OF_SECRET.source}`, "i"))?.[0], where).toBeUndefined();
  expect(await page.locator("body :is(img, a, script, iframe, [onerror])").count(), where).toBe(0);
  expect(await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getTitle())).not.toBe("run");
}

test("hostile text stays text in every view, and a secret shows in none until it is revealed", async () => {
  const path = rewritten("claude-code/session.jsonl", undefined, (text) => planted(text, PAYLOADS));
  const running = await startApp([path]);
  const { page, tab, timeline, tree, inspector, button, clipboard, menu } = running;
  const inspectEach = async (rows, where: string) => {
    await rows.first().click();
    for (let left = await rows.count(); left > 0; left--) {
      await inspector.waitFor();
      await expectInert(running, where);
      await page.keyboard.press("ArrowDown");
    }
  };

  await tab("Timeline");
  await timeline.getByText("evil.test").first().waitFor();
  await inspectEach(timeline.getByRole("row"), "timeline");
  await page.getByRole("combobox", { name: "Query" }).pressSequentially("tool:");
  await page.getByRole("option").filter({ hasText: "hidden" }).first().waitFor();
  await expectInert(running, "completions");
  await page.getByRole("combobox", { name: "Query" }).fill("");

  await tab("Trace");
  await inspectEach(tree.getByRole("treeitem"), "trace");
  await button("Copy for a model").first().click();
  await expect.poll(clipboard).toContain("[hidden]");
  expect(await clipboard()).not.toMatch(TRACE_OF_SECRET);

  for (const name of ["Messages", "Findings", "Insights"]) {
    await tab(name);
    await page.getByRole("tabpanel").getByText("hidden").first().waitFor();
    await expectInert(running, name);
  }

  await tab("Timeline");
  await menu("toggleSecrets");
  await timeline.getByText(TRACE_OF_SECRET).first().waitFor();
});

test("the start screen shows neither", async () => {
  const home = scratchFolder();
  for (const [at, payload] of PAYLOADS.entries()) plantSession(home, `s${at}`, payload, 0, "/code/<img src=x>");
  const running = await startApp([], home);
  await expect.poll(() => running.page.getByRole("option").filter({ hasText: "hidden" }).count()).toBe(PAYLOADS.length);
  await expectInert(running, "start");
});
