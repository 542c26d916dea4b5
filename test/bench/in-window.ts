// Ways to measure the real window.
import type { Page } from "playwright-core";
import { launch, type Running } from "../support/app.ts";

export const PATIENCE = { timeout: 180_000 };

export async function untilIndexed(page: Page) {
  await page.getByLabel("Format").waitFor(PATIENCE);
  await page.getByRole("progressbar", { name: "Indexing" }).waitFor({ state: "detached", ...PATIENCE });
}

/** Opens a source and waits until it is indexed. */
export async function windowOn(path: string) {
  const running = await launch([path]);
  await untilIndexed(running.page);
  return running;
}

/** A window on the start screen, with its engine up. */
export async function emptyWindow() {
  const running = await launch();
  await running.page.locator(".start").waitFor();
  await running.page.waitForTimeout(500);
  return running;
}

/** As the system asks a running app to. */
export function openIn({ app }: Running, path: string) {
  return app.evaluate((electron, file) => electron.app.emit("open-file", { preventDefault() {} }, file), path);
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

/** Resolves to a function that gives the longest task since now, or 0 if none took 50 ms. */
export async function watchTasks(page: Page) {
  const longest = await page.evaluateHandle(() => {
    const seen = { ms: 0 };
    new PerformanceObserver((tasks) => {
      seen.ms = Math.max(seen.ms, ...tasks.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });
    return seen;
  });
  return () => longest.evaluate((seen) => seen.ms);
}

/**
 * Keeps asking the engine the least of questions, on the port that the window next uses. Resolves to a function that
 * gives the longest wait for an answer since it was last called.
 */
export async function watchEngine(page: Page) {
  const longest = await page.evaluateHandle(() => {
    const seen = { ms: 0 };
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (this: MessagePort, message) {
      postMessage.call(this, message);
      // React has a port too, with no methods to call.
      if (!message?.m) return;
      MessagePort.prototype.postMessage = postMessage;
      let askedAt = 0;
      const ask = () => {
        askedAt = performance.now();
        this.postMessage({ t: "q", i: "watch", m: "sources", a: [] });
      };
      this.addEventListener("message", ({ data }) => {
        if (data.i !== "watch") return;
        seen.ms = Math.max(seen.ms, performance.now() - askedAt);
        setTimeout(ask, 10);
      });
      ask();
    };
    return seen;
  });
  return async () => {
    await page.waitForFunction((seen) => seen.ms > 0, longest, PATIENCE);
    return longest.evaluate((seen) => {
      const waited = seen.ms;
      seen.ms = 0;
      return waited;
    });
  };
}

/** The processor time of all of the app's processes so far. */
export function secondsUsed({ app }: Running) {
  return app.evaluate((electron) =>
    electron.app.getAppMetrics().reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage, 0),
  );
}
