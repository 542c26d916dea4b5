import { appendFileSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { expect, test } from "vitest";
import { launch } from "../support/app.ts";
import { avocadoServer } from "../support/avocado-server.ts";
import { fileWith, textOf } from "../support/engine.ts";
import { tallow } from "../support/logs.ts";
import { copyOf, fixture, scratchFolder } from "../support/scratch.ts";
import { startApp, textIn } from "../support/window.ts";

const FAULTS = fixture("tallow/faults.log");
const LINES = textOf("tallow/faults.log").split("\n");

async function onFaults(path = FAULTS) {
  const running = await startApp([path]);
  await expect.poll(running.rowCount).toBe(137);
  const type = async (key: string, text: string) => {
    await running.page.keyboard.press(key);
    await running.page.locator("input:focus").waitFor();
    await running.page.keyboard.type(text);
  };
  return {
    ...running,
    type,
    press: (key: string) => running.page.keyboard.press(key),
    query: running.page.getByRole("combobox", { name: "Query" }),
    current: running.page.locator("#selected-event"),
  };
}

test("by keys alone: complete a query, see its mistake, switch it off in place, and add context", async () => {
  const { page, type, press, query, current, rowCount } = await onFaults();
  await type("/", "too");
  await page.getByRole("option", { name: /^tool:/ }).waitFor();
  await press("Tab");
  await page.keyboard.type("ba");
  await page.getByRole("option", { name: /^bash/ }).waitFor();
  await press("Tab");
  expect(await query.inputValue()).toBe("tool:bash ");
  await expect.poll(rowCount).toBe(20);
  await page.keyboard.type("(level");
  await textIn(page.getByRole("alert")).toBe("This ( is never closed");
  expect(await rowCount()).toBe(20);
  await page.keyboard.type(":error)\n");
  await expect.poll(rowCount).toBe(6);

  await press("Home");
  await press("j");
  await textIn(current).toMatch(/^18 /);
  const { y } = await current.boundingBox();
  await press("t");
  await expect.poll(rowCount).toBe(137);
  await expect.poll(async () => (await current.boundingBox()).y).toBe(y);
  await press("t");
  await press("c");
  await expect.poll(rowCount).toBe(30);
});

test("find counts, highlights and steps, and keeps up while following", async () => {
  const path = copyOf("tallow/faults.log");
  const { page, type, press, current, rowCount } = await onFaults(path);
  await type("Control+f", "FLAKY");
  await textIn(page.getByLabel("Matches")).toBe("6");
  await press("Enter");
  await textIn(current.locator("mark")).toBe("flaky");
  await textIn(page.getByLabel("Matches")).toBe("1 of 6");
  await press("Shift+Enter");
  await textIn(current).toMatch(/^72 /);
  appendFileSync(path, tallow("tool/call", { name: "bash", args: { command: "./flaky.sh" } }));
  await textIn(page.getByLabel("Matches")).toBe("6 of 7");
  expect(await page.locator(".scrollbar-mark").count()).toBe(7);
  expect(await rowCount()).toBe(138);
});

test("go to a line, a time and the next error; copy a range; sort; clear the view", async () => {
  const path = copyOf("tallow/faults.log");
  const { page, timeline, type, press, current, clipboard, rowCount } = await onFaults(path);
  await type("g", "30\n");
  await textIn(current).toMatch(/^30 /);
  await press("e");
  await textIn(current).toMatch(/^73 /);
  await type("g", "07:13:20\n");
  await textIn(current).toMatch(/^94 /);
  await press("j");
  await press("Shift+ArrowDown");
  await press("Shift+ArrowDown");
  await textIn(current).toMatch(/^97 /);
  await press("Control+c");
  await expect.poll(clipboard).toBe(LINES.slice(94, 97).join("\n"));

  await type("Control+k", "sort dur\n");
  await textIn(timeline.locator('[aria-rowindex="1"]')).toContain("shutdown");
  await press("s");
  await press("x");
  await page.getByText("The view is cleared").waitFor();
  expect(readFileSync(path, "utf8")).toBe(LINES.join("\n"));
  appendFileSync(path, tallow("agent/end"));
  await expect.poll(rowCount).toBe(1);
});

test("values filter by a click, fields become columns, and the histogram picks a range", async () => {
  const { page, timeline, inspector, button, query, rowCount } = await onFaults();
  await timeline.locator('[aria-rowindex="131"]').click();
  await inspector.getByRole("button", { name: "Column for toolCallId" }).click();
  await textIn(timeline).toContain("toolu_01Pp7e1c8CCKcVVzWuGv5PLw");
  await inspector.getByRole("button", { name: "Filter by cat tool" }).click();
  await expect.poll(rowCount).toBe(40);
  await button("Field list").click();
  await textIn(page.getByRole("region", { name: "Field list" })).toContain("info 32 error 8");
  await button("Exclude level info").click();
  await expect.poll(rowCount).toBe(8);
  expect(await query.inputValue()).toBe("cat:tool -level:info");

  await button("Clear the query").click();
  await expect.poll(rowCount).toBe(137);
  await textIn(page.locator(".histogram figcaption")).toMatch(/^07:12:32 /);
  const { x, y, width } = await page.locator(".histogram svg").boundingBox();
  await page.mouse.move(x + 1, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.3, y + 10, { steps: 3 });
  await page.mouse.up();
  await expect.poll(rowCount).toBe(33);
  expect(await query.inputValue()).toMatch(/^since:2027\S+ until:2027\S+$/);
});

test("sources merge by time, each row with its source and its own line", async () => {
  const { timeline, button, rowCount, tab, tree } = await startApp([FAULTS, fixture("tallow/crash.log")]);
  await button("Merge sources into one timeline").click();
  await expect.poll(rowCount).toBe(140);
  await textIn(timeline).toMatch(/faults\.log 117 .*? crash\.log 18 .*? faults\.log 118 /);
  await timeline.getByText("sleep 4").click();
  await tab("Trace");
  await textIn(tree.locator('[aria-selected="true"]')).toContain("sleep 4");
});

test("two files of one name are told apart by their folders, until one is closed", async () => {
  const paths = [copyOf("tallow/crash.log"), copyOf("tallow/crash.log")];
  const names = paths.map((path) => `${basename(dirname(path))}/crash.log`);
  const { page, timeline, button } = await startApp(paths);
  const list = page.getByRole("list", { name: "Sources", exact: true });
  await button("Merge sources into one timeline").click();
  for (const place of [list, timeline]) for (const name of names) await textIn(place).toContain(name);
  await textIn(page.locator(".status-bar")).toMatch(/\/crash\.log · 3 events/);
  await list.getByText(names[0]).hover();
  await button(`Close ${names[0]}`).click();
  await textIn(list).toMatch(/^crash\.log/);
});

test("sources, layout, bookmarks and saved queries survive a restart", async () => {
  const home = scratchFolder();
  const first = await launch([FAULTS, fileWith("other\n")], home);
  await first.timeline.locator('[aria-rowindex="126"]').click();
  await first.page.keyboard.press("Shift+M");
  await first.page.getByRole("textbox", { name: "Bookmark note" }).fill("It hangs here");
  await first.page.keyboard.press("Enter");
  await first.page.getByRole("combobox", { name: "Query" }).fill("level:error");
  await first.page.keyboard.press("Control+s");
  await first.page.getByRole("textbox", { name: "Save the query as" }).fill("Trouble");
  await first.page.keyboard.press("Enter");
  await first.button("Forget the query Trouble").waitFor();
  await first.page.getByRole("separator", { name: "Sidebar width" }).press("ArrowRight");
  await expect.poll(() => readFileSync(`${home}/turnscope/settings.json`, "utf8")).not.toContain('"sidebarWidth": 248');
  const { width } = await first.page.getByRole("navigation").boundingBox();
  await first.app.close();

  const { page, button, rowCount } = await startApp([], home);
  await expect.poll(() => page.getByRole("list", { name: "Sources" }).getByRole("listitem").count()).toBe(2);
  expect((await page.getByRole("navigation").boundingBox()).width).toBeCloseTo(width, -1);
  await page.getByRole("combobox", { name: "Query" }).click();
  await page.getByRole("option", { name: /Trouble/ }).click();
  await expect.poll(rowCount).toBe(12);
  await button(/^It hangs here/).click();
  await textIn(page.locator("#selected-event")).toMatch(/^126 /);
});

test("a server is followed from the window, which says when it is down and when rows were missed", async () => {
  const server = await avocadoServer(20, 50);
  const { page, button, rowCount } = await startApp();
  await button("Connect to a server…").click();
  await page.keyboard.type(`${server.url}\n`);
  await expect.poll(rowCount).toBe(20);
  server.stop();
  await textIn(page.getByRole("alert")).toContain("keeps trying");
  server.state.written = 200;
  await server.restart();
  await page.getByText("Rows may have been missed").waitFor();
  await expect.poll(rowCount).toBe(70);
});

test("keys keep their place and their meaning around a filter", async () => {
  const { page, type, press, query, current, rowCount } = await onFaults();
  await type("/", "nomatch\n");
  await page.getByText("No events match").waitFor();
  await press("t");
  await expect.poll(rowCount).toBe(137);
  expect(await query.inputValue()).toBe("nomatch");

  await type("g", "16\n");
  await textIn(current).toMatch(/^16 /);
  await type("/", "level:error\n");
  await expect.poll(rowCount).toBe(12);
  await page.waitForTimeout(200);
  await press("j");
  await textIn(current).toMatch(/^18 /);

  await press("m");
  await page.getByRole("list", { name: "Bookmarks" }).waitFor();
  await press("j");
  await press("b");
  await textIn(current).toMatch(/^18 /);
  expect(await rowCount()).toBe(12);
});

test("while following, the previous error is the newest, and find steps on after it is closed", async () => {
  const { page, type, press, current } = await onFaults();
  await type("g", "7\n");
  await textIn(current).toMatch(/^7 /);
  await press("f");
  await page.locator('[aria-rowindex="137"]').waitFor();
  await press("Shift+E");
  await textIn(current).toMatch(/^117 /);

  await press("Home");
  await type("Control+f", "/(/");
  await textIn(page.getByRole("alert")).toMatch(/^This pattern is faulty/);
  await type("Control+f", "flaky.sh\n");
  await textIn(current).toMatch(/^13 /);
  await press("Escape");
  await press("n");
  await textIn(current).toMatch(/^17 /);
});
