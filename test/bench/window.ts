import { appendFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { launch } from "../support/app.ts";
import { tallow } from "../support/logs.ts";
import { scratchFile } from "../support/scratch.ts";
import { generated, hugeSession, hugeStoredConversation, repeated, tenMillionRows } from "./inputs.ts";
import { median, ms, percentile, report, timed, under } from "./measure.ts";

/** Opens a source and waits until it is indexed. */
export async function windowOn(path: string) {
  const running = await launch([path]);
  await running.page.getByLabel("Format").waitFor({ timeout: 120_000 });
  await running.page.getByRole("progressbar", { name: "Indexing" }).waitFor({ state: "detached", timeout: 120_000 });
  return running;
}

/** Timed inside the page: from an action to the frame after its effect is there. Both are the bodies of functions. */
export function untilPainted(page: Page, action: string, condition: string) {
  return page.evaluate<number>(`new Promise((resolve) => {
    const startedAt = performance.now();
    const type = (input, value) => {
      Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, value);
      input.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const watcher = new MutationObserver(() => {
      if (!(${condition})) return;
      watcher.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - startedAt));
    });
    watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
    ${action};
  })`);
}

/** Scrolls on every frame, now by the wheel's pace and now by leaps. */
async function scrolling(page: Page, what: string, list: string) {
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
  report(`  scrolling ${what}`, `frames: median ${ms(median(frames))}, p99 ${ms(percentile(frames, 0.99))}`);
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

async function following() {
  const path = scratchFile();
  appendFileSync(path, tallow("turn/start", { turnIndex: 0 }));
  const { app, page } = await windowOn(path);
  const delays: number[] = [];
  for (let turnIndex = 1; turnIndex <= 60; turnIndex++) {
    const painted = untilPainted(page, "", `document.querySelector('[aria-rowindex="${turnIndex + 1}"]')`).then(() =>
      performance.now(),
    );
    await page.waitForTimeout(40);
    const writtenAt = performance.now();
    appendFileSync(path, tallow("turn/start", { turnIndex }));
    delays.push((await painted) - writtenAt);
  }
  report("window: append to painted row", `median ${ms(median(delays))}, p95 ${ms(percentile(delays, 0.95))}`);
  await app.close();
}

export async function window() {
  const { path } = tenMillionRows();
  let running: Awaited<ReturnType<typeof launch>>;
  const firstRows = await timed(async () => {
    running = await launch([path]);
    await running.page.waitForFunction(() => document.querySelector("[role=row]"));
  });
  report("window: launch to first rows, 10 million rows", ms(firstRows));
  await running.page.waitForFunction(() => document.querySelector("[role=grid]").ariaRowCount === "10000000", null, {
    timeout: 120_000,
  });
  await scrolling(running.page, "them", "[role=grid]");
  await running.app.close();

  await following();
  await hugeConversation("log", hugeSession().path, "Huge");
  await hugeConversation("database", hugeStoredConversation().path, "About huge");
  await overlaySeeks("generated", generated("tracing").path);
  await overlaySeeks("sample, repeated", repeated("chatty/logs/desktop-faults.log", "coloured.log").path);
}
