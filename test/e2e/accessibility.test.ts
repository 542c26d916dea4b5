import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { AxeResults } from "axe-core";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { copyOf, scratchFolder } from "../support/scratch.ts";
import { startApp, textIn } from "../support/window.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Only colours differ between the themes, so the second is checked for those alone. */
const RUNS = [
  ["light", {}],
  ["dark", { runOnly: ["color-contrast", "link-in-text-block"] }],
] as const;

async function auditor(page: Page) {
  await page.evaluate(AXE);
  return async (view: string, ready: { waitFor(): Promise<void> }) => {
    await ready.waitFor();
    for (const [colorScheme, options] of RUNS) {
      await page.emulateMedia({ colorScheme });
      const { violations, passes } = await page.evaluate<AxeResults>(
        `axe.run(${JSON.stringify({ ...options, resultTypes: ["violations"] })})`,
      );
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      expect.soft(found, `${view}, ${colorScheme}`).toEqual([]);
      expect(passes.map(({ id }) => id)).toContain("color-contrast");
    }
  };
}

test("axe finds nothing in any view of a log, in either theme", { timeout: 120_000 }, async () => {
  const { page, timeline, tree, inspector, tab, button, resize } = await startApp([
    copyOf("chatty/logs/desktop-faults.log"),
    copyOf("avocado/chat-telemetry.ndjson"),
  ]);
  const audit = await auditor(page);
  await resize(1200, 640);
  await tab("Findings");
  await button("Line 150").click();
  await audit("findings", inspector.getByText("Text drawn twice"));
  await tab("Timeline");
  await timeline.press("l");
  await timeline.press("Control+f");
  await page.keyboard.type("message");
  await audit("timeline", timeline.locator("mark").first());
  await tab("Trace");
  await audit("trace", tree.getByText("write_file").first());
  await tab("Messages");
  await audit("overlay", page.getByRole("grid", { name: "Overlay" }));
  await button("Transcript").click();
  await audit("transcript", page.getByRole("grid", { name: "Messages" }));

  await button(/^chat-telemetry/).click();
  await tab("Insights");
  await audit("insights", page.getByText("Failures by outcome"));
  await tab("Findings");
  await button("Compare").click();
  await page.getByLabel("Before: conversation").selectOption({ label: "manual-2026-03-01-a" });
  await audit("compare", page.getByRole("table", { name: "Figures" }));
  await tab("Timeline");
  await tab("Findings");
  await textIn(page.getByRole("table", { name: "Figures" })).toContain("35.5%");
});

test("axe finds nothing on the start screen, in a dialog or where there is nothing to show", {
  timeout: 120_000,
}, async () => {
  const log = copyOf("tallow/faults.log");
  const { page, timeline, button } = await startApp([log, join(scratchFolder(), "later.log")]);
  const audit = await auditor(page);
  await timeline.waitFor();
  for (const keys of ["Control+k", "Control+e", "g"]) {
    await timeline.press(keys);
    await audit(`dialog at ${keys}`, page.getByRole("dialog"));
    await page.keyboard.press("Escape");
  }
  await page.getByRole("combobox", { name: "Query" }).fill("lev");
  await audit("completions", page.getByRole("option", { name: /^level/ }));
  await page.getByRole("combobox", { name: "Query" }).fill("nowhere ");
  writeFileSync(log, "");
  await audit("banner", button("Dismiss"));
  await button(/^later\.log/).click();
  await audit("waiting", page.getByText("Waiting for later.log"));
  await page.keyboard.press("Control+p");
  await audit("start", button("Try the demo data"));
});

test("Tab goes round every view, and shows where it is at each stop", async () => {
  const { page, timeline, tab } = await startApp([copyOf("tallow/faults.log")]);
  await timeline.waitFor();
  for (const [name, content] of [
    ["Timeline", "bash"],
    ["Trace", "bash"],
    ["Findings", "Next"],
    ["Insights", "Unfinished"],
  ]) {
    await tab(name);
    await textIn(page.getByRole("tabpanel")).toContain(content);
    const unseen: string[] = [];
    let stops = 0;
    let stop: { id: string; html: string; isSeen: boolean };
    do {
      await page.keyboard.press("Tab");
      // The ring may be drawn on a control, around it, or on its current row.
      stop = await page.evaluate(`(() => {
        const at = document.activeElement;
        const look = () => [at.closest(".field") ?? at.parentElement, at, ...at.querySelectorAll("*")]
          .map((near) => getComputedStyle(near))
          .map(({ outlineStyle, boxShadow, borderColor, stroke }) => outlineStyle + boxShadow + borderColor + stroke)
          .join();
        const focused = look();
        at.blur();
        const isSeen = at === document.body || look() !== focused;
        at.focus();
        return { id: at.id, html: at.outerHTML.slice(0, 120), isSeen };
      })()`);
      if (!stop.isSeen) unseen.push(stop.html);
    } while (stop.id !== `tab-${name}` && ++stops < 200);
    expect(stop.id).toBe(`tab-${name}`);
    expect.soft(unseen, name).toEqual([]);
  }
});
