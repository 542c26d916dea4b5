import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { settingsFolder } from "../../electron/host/app-host.ts";
import { launch } from "../support/app.ts";
import { copyOf, isolatedEnv, scratchFolder } from "../support/scratch.ts";
import { startApp, textIn } from "../support/window.ts";

test("Insights leads to the slowest call, and Back undoes a term that it added", async () => {
  const { page, tab, button, inspector, timeline } = await startApp([copyOf("tallow/faults.log")]);
  const query = page.getByRole("combobox", { name: "Query" });
  await tab("Insights");
  await button("6 failed bash calls").click();
  await timeline.waitFor();
  expect(await query.inputValue()).toBe("tool:bash status:failed");
  await button("Back").click();
  await expect.poll(() => query.inputValue()).toBe("");
  await button("Forward").click();
  await expect.poll(() => query.inputValue()).toBe("tool:bash status:failed");
  await button("Back").click();
  await button(/slowest bash call/).click();
  await textIn(inspector).toMatch(/^bash.* 31\.0 s/);
});

test("what a regex finds is highlighted", async () => {
  const { page, timeline } = await startApp([copyOf("tallow/faults.log")]);
  await timeline.press("Control+f");
  await page.keyboard.type("/\\bba.h\\b/");
  await textIn(timeline.locator("mark")).toMatch(/^bash( bash)*$/);
});

test("a merge and its query survive a restart, but not a query that holds a secret", async () => {
  const first = await launch(["tallow/faults.log", "tallow/crash.log"].map((name) => copyOf(name)));
  const kept = () =>
    JSON.parse(readFileSync(join(settingsFolder(isolatedEnv(first.home)), "settings.json"), "utf8")).arrangements[0];
  const query = first.page.getByRole("combobox", { name: "Query" });
  await first.button("Merge sources into one timeline").click();
  await query.fill("TOKEN=hunter2hunter2");
  await expect.poll(kept).toMatchObject({ query: "", isMerged: true });
  await query.fill("level:error");
  await expect.poll(kept).toMatchObject({ query: "level:error" });
  const rows = await first.rowCount();
  await first.app.close();

  const { page, rowCount } = await startApp([], first.home);
  await expect.poll(rowCount).toBe(rows);
  expect(await page.getByRole("combobox", { name: "Query" }).inputValue()).toBe("level:error");
  expect(await page.getByLabel("Merge crash.log").isChecked()).toBe(true);
});

test("a trace leaves out a crowd of plain spans until asked, and a file named by an id goes by its title", async () => {
  const span = (id: number, name: string, rest = {}) => ({
    traceId: "ab".repeat(16),
    spanId: `${id}`.padStart(16, "0"),
    ...(id > 1 && { parentSpanId: "1".padStart(16, "0") }),
    name,
    startTimeUnixNano: `${1_780_000_000 + id}000000000`,
    endTimeUnixNano: `${1_780_000_100}000000000`,
    ...rest,
  });
  const spans = [
    span(1, "POST /chat"),
    span(2, "execute_tool search", {
      attributes: [{ key: "gen_ai.operation.name", value: { stringValue: "execute_tool" } }],
    }),
    span(3, "connect", { status: { code: 2 } }),
    ...Array.from({ length: 12 }, (_, at) => span(4 + at, "dequeue")),
  ];
  const path = join(scratchFolder(), "0b8f3c1e-52aa-4c7d-9e10-6f2d8a41b7c3.jsonl");
  writeFileSync(path, `${JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] })}\n`);
  const { page, tab, tree, inspector } = await startApp([path]);
  await textIn(page.getByRole("list", { name: "Sources" })).toMatch(/^execute_tool search/);
  await tab("Trace");
  await textIn(tree).toMatch(/search.*connect/);
  await textIn(tree).not.toContain("dequeue");
  await textIn(inspector.getByRole("button", { name: /^Line/ })).toBe("Line 1");
  await page.getByLabel("Show 12 spans").check();
  await textIn(tree).toContain("dequeue");
});
