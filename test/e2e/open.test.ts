import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { launch } from "../support/app.ts";
import { fileWith } from "../support/engine.ts";
import { tallow } from "../support/logs.ts";
import { CLI, fixture, isolatedEnv, scratchFolder } from "../support/scratch.ts";
import { startApp, textIn } from "../support/window.ts";

const FAULTS = fixture("tallow/faults.log");

test("a log opens in the timeline, and a row shows its fields and raw text with secrets hidden", async () => {
  const { page, timeline, inspector, rowCount, button, clipboard } = await startApp([FAULTS]);
  await expect.poll(rowCount).toBe(137);
  await page.getByLabel("Query", { exact: true }).fill("publish.sh");
  await expect.poll(rowCount).toBe(1);
  await timeline.getByRole("row").click();
  await textIn(inspector).toMatch(/line 44 .*toolCallId toolu_011OKXNH3sKNseRso9LKHA3A/);
  expect(await page.content()).not.toContain("EXAMPLE-0000");
  await button("Copy Raw").click();
  await expect.poll(clipboard).toContain("Bearer [hidden]");

  await button("Secrets hidden").click();
  await textIn(timeline).toContain("Bearer EXAMPLE-0000");
  await textIn(inspector).toContain("Bearer EXAMPLE-0000");
  await button("Copy Raw").click();
  await expect.poll(clipboard).toBe(readFileSync(FAULTS, "utf8").split("\n")[43]);
});

test("with no file the window offers Open, dropping and the demo, and remembers what was opened", async () => {
  const home = scratchFolder();
  const first = await launch([], home);
  await first.app.evaluate(
    ({ dialog }, path) => Object.assign(dialog, { showOpenDialog: async () => ({ filePaths: [path] }) }) && null,
    FAULTS,
  );
  await first.button("Open…").click();
  await expect.poll(first.rowCount).toBe(137);
  await first.menu("closeSource");

  const input = await first.page.context().newCDPSession(first.page);
  const data = { items: [], files: [fixture("avocado/chat-telemetry.ndjson")], dragOperationsMask: 1 };
  await first.button("Try the demo data").waitFor();
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await input.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  await expect.poll(first.rowCount).toBe(538);
  await first.menu("closeSource");
  await first.button("Try the demo data").waitFor();
  await first.app.close();

  const { page, button, rowCount, menu } = await startApp([], home);
  await button(/^faults\.log/).click();
  await expect.poll(rowCount).toBe(137);
  await menu("openDemo");
  await expect.poll(() => page.getByRole("list", { name: "Sources" }).getByRole("listitem").count()).toBe(5);
});

test("the format can be overridden, and a file that cannot be read says why", async () => {
  const { page, timeline, button } = await startApp([
    FAULTS,
    fileWith(
      Uint8Array.from({ length: 999 }, (_, at) => at),
      "photo.bin",
    ),
  ]);
  await page.getByLabel("Format").selectOption("text");
  await textIn(timeline).toContain('{"ts":"2027');
  await button(/^photo\.bin/).click();
  await textIn(page.getByRole("alert")).toContain("This is a binary file");
});

test("every one of 3 million lines can be reached by End, the scrollbar or a jump, wrapped or not", async () => {
  const count = 3_000_000;
  const lines = Array.from({ length: 1000 }, (_, at) => (at % 10 === 0 ? `${"long ".repeat(40)}\n` : "x\n")).join("");
  const { page, timeline, rowCount, button } = await startApp([fileWith(lines.repeat(count / 1000))]);
  await expect.poll(rowCount, { timeout: 60_000 }).toBe(count);
  const selected = () => timeline.locator('[aria-selected="true"]').getAttribute("aria-rowindex");
  const topRow = () =>
    timeline.evaluate((list) => {
      const { left, top } = list.getBoundingClientRect();
      return Number(document.elementFromPoint(left + 50, top + 2)?.closest("[aria-rowindex]")?.ariaRowIndex);
    });

  await timeline.press("Home");
  await expect.poll(selected).toBe("1");
  // The wheel stays exact while the window of rows slides on under it.
  await timeline.hover();
  for (let turn = 1; turn <= 12; turn++) {
    await page.mouse.wheel(0, 26 * 400);
    await expect.poll(topRow).toBe(turn * 400 + 1);
  }

  const bar = await page.locator("#view .scrollbar").boundingBox();
  await page.mouse.move(bar.x + 6, bar.y + 8);
  await page.mouse.down();
  await page.mouse.move(bar.x + 6, bar.y + bar.height + 9, { steps: 4 });
  await page.mouse.up();
  await timeline.locator(`[aria-rowindex="${count}"]`).waitFor();
  await timeline.press("g");
  await page.locator("input:focus").fill("2,999,999");
  await page.keyboard.press("Enter");
  await expect.poll(selected).toBe("2999999");

  for (const _wrapping of ["off", "on"]) {
    const track = await page.locator("#view .scrollbar").boundingBox();
    await page.mouse.click(track.x + 6, track.y + track.height / 2);
    await expect.poll(async () => Math.abs((await topRow()) - count / 2)).toBeLessThan(count / 100);
    await timeline.press("End");
    await expect.poll(selected).toBe(`${count}`);
    await timeline.press("ArrowUp");
    await expect.poll(selected).toBe(`${count - 1}`);
    await button("Wrap lines").click();
    await expect.poll(() => button("Wrap lines").getAttribute("aria-pressed")).toBe(`${_wrapping === "off"}`);
  }
  await button("Wrap lines").click();
  await page.locator(".wrapped").press("Home");
  await expect
    .poll(async () => (await timeline.locator('[aria-rowindex="1"]').boundingBox()).height)
    .toBeGreaterThan(50);
});

test("when the engine dies the window says so and reopens its sources", async () => {
  const { app, page, rowCount, timeline, inspector } = await startApp([FAULTS]);
  await expect.poll(rowCount).toBe(137);
  process.kill(
    await app.evaluate(({ app }) => app.getAppMetrics().find(({ name }) => name === "Turnscope engine").pid),
    "SIGKILL",
  );
  await page.getByText("It was restarted, and your sources were reopened.").waitFor();
  await timeline.press("Home");
  await textIn(inspector).toContain("line 1 ");
});

test("the window is sandboxed, loads nothing remote and goes nowhere", async () => {
  let requests = 0;
  const server = createServer((_request, response) => response.end(`${++requests}`)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  const promptPreview = `<img src="${url}"> ![x](${url}) [link](${url}) <script>document.title="run"</script>`;
  const { app, page, timeline, inspector, problems } = await startApp([
    fileWith(tallow("agent/before_start", { promptPreview })),
  ]);
  await timeline.getByRole("row").click();
  await textIn(inspector).toContain("[image: x] link <script>");
  expect(await page.locator("img, a").count()).toBe(0);
  expect(problems).toEqual([]);

  expect(
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences()),
  ).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect(
    await page.evaluate(
      (to) =>
        fetch(to).then(
          () => "loaded",
          () => "refused",
        ),
      url,
    ),
  ).toBe("refused");
  expect(await page.evaluate((to) => window.open(to), url)).toBeNull();
  await page.evaluate((to) => location.assign(to), url);
  expect(
    await app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().map(({ webContents }) => webContents.getURL()),
    ),
  ).toEqual(["turnscope://app/index.html"]);
  expect(requests).toBe(0);
  // The refusals are logged.
  problems.length = 0;
});

test("damaged settings are set aside, not overwritten", async () => {
  const home = scratchFolder();
  await (await launch([FAULTS], home)).app.close();
  const folder = join(home, "turnscope");
  writeFileSync(join(folder, "settings.json"), '{"version":1,"recentF');
  const { page } = await startApp([FAULTS], home);
  await textIn(page.getByRole("alert")).toContain("They are kept as settings.json.unreadable-");
  const aside = readdirSync(folder).find((name) => name.includes("unreadable"));
  expect(readFileSync(join(folder, aside), "utf8")).toBe('{"version":1,"recentF');
});

test("the command opens the window on standard input, and leaves no file behind", async () => {
  const env = isolatedEnv();
  const command = spawn(process.execPath, [CLI, "--remote-debugging-port", "0", "-"], { env });
  onTestFinished(() => void command.kill());
  let said = "";
  command.stderr.on("data", (text) => {
    said += text;
  });
  await expect.poll(() => said).toMatch(/ws:\S+\n/);
  const browser = await chromium.connectOverCDP(/ws:\S+/.exec(said)[0]);
  await expect.poll(() => browser.contexts()[0].pages().length).toBe(1);
  const [page] = browser.contexts()[0].pages();
  for (const turnIndex of [7, 8]) {
    command.stdin.write(tallow("turn/start", { turnIndex }));
    await textIn(page.getByRole("grid", { name: "Timeline" })).toContain(`Turn ${turnIndex}`);
  }
  const spools = () => readdirSync(env.TMPDIR).filter((name) => name.startsWith("turnscope-"));
  await page.close();
  await once(command, "exit");
  expect(spools()).toEqual([]);
});
