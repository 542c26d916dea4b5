import type { Page } from "playwright-core";
import { launch } from "../support/app.ts";
import { fixture } from "../support/scratch.ts";
import { emptyWindow, openIn, untilPainted, watchTasks, windowOn } from "./in-window.ts";
import { generated, hugeSession, hugeStoredConversation, largeDatabase, repeated, tenMillionRows } from "./inputs.ts";
import { median, ms, percentile, report, timed, under } from "./measure.ts";

const RUNS = 3;

/** Scrolls on every frame, now by the wheel's pace and now by leaps. */
async function scrolling(page: Page, what: string, list: string) {
  const longestTask = await watchTasks(page);
  const frames = await page.evaluate<number[]>(`(async () => {
    const list = document.querySelector('${list}');
    const frames = [];
    for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 400; frame++) {
      list.scrollTop += (frame % 20 === 0 ? 9000 : 120) * (list.role === "tree" ? 1 : -1);
      const now = await new Promise(requestAnimationFrame);
      frames.push(now - last);
      last = now;
    }
    return frames;
  })()`);
  const task = await longestTask();
  report(
    `window: scroll ${what}`,
    `frames: p99 ${ms(percentile(frames, 0.99))}${task > 0 ? `, a task of ${ms(task)}` : ""}`,
    { text: "no task over 50 ms", isMet: task === 0 },
  );
}

async function hugeConversation(what: string, path: string, title: string) {
  const { app, page, tab, tree } = await windowOn(path);
  await tab("Trace");
  await tree.getByRole("treeitem").first().waitFor();
  const click = `[...document.querySelectorAll("[role=option]")].find((option) => option.innerText.includes("${title}")).click()`;
  const took = await untilPainted(page, click, 'document.querySelectorAll("[role=treeitem]").length > 15');
  report(`window: open a 50,000-step conversation, ${what}`, ms(took), under(took, 500));
  await scrolling(page, "its tree", "[role=tree]");
  await app.close();
}

async function overlaySeeks(what: string, path: string) {
  const { app, page, tab } = await windowOn(path);
  await tab("Messages");
  const count = Number(await page.getByLabel("Moment").getAttribute("max"));
  const seeks: number[] = [];
  for (let seek = 1; seek <= 30; seek++) {
    const shown = JSON.stringify(await page.locator(".moment").innerText());
    const scrub = `type(document.querySelector("[aria-label=Moment]"), ${Math.floor(((seek * 0.618) % 1) * count)})`;
    seeks.push(await untilPainted(page, scrub, `document.querySelector(".moment").textContent !== ${shown}`));
  }
  report(
    `window: overlay seek, 500 MB ${what}`,
    `median ${ms(median(seeks))}, worst ${ms(Math.max(...seeks))}`,
    under(Math.max(...seeks), 100),
  );
  await app.close();
}

async function launching(path: string) {
  const launches: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const startedAt = performance.now();
    const { app, page } = await launch([path]);
    await page.waitForFunction(() => document.querySelector("[role=row]"));
    launches.push(performance.now() - startedAt);
    await app.close();
  }
  report("window: launch to first rows, 10 million rows", ms(median(launches)), under(median(launches), 1500));
}

async function firstRows(what: string, path: string) {
  const runs: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const running = await emptyWindow();
    const painted = untilPainted(
      running.page,
      "",
      'document.querySelector("[role=tabpanel] :is([aria-rowindex], [role=treeitem])")',
    );
    runs.push(await timed(() => Promise.all([painted, openIn(running, path)])));
    await running.app.close();
  }
  report(`window: first rows in a running window, ${what}`, ms(median(runs)), under(median(runs), 300));
}

export async function window() {
  const { path } = tenMillionRows();
  await launching(path);
  await firstRows("27 kB", fixture("tallow/faults.log"));
  await firstRows("10 million rows", path);
  await firstRows("1 GB database", largeDatabase().path);
  const { app, page } = await windowOn(path);
  await scrolling(page, "10 million rows", "[role=grid]");
  await app.close();

  await hugeConversation("log", hugeSession().path, "Huge");
  await hugeConversation("database", hugeStoredConversation().path, "About huge");
  await overlaySeeks("generated", generated("tracing").path);
  await overlaySeeks("sample, repeated", repeated("chatty/logs/desktop-faults.log", "coloured.log").path);
}
