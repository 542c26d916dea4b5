import { join } from "node:path";
import { expect, test } from "vitest";
import { assistant, chattyDatabase, toolCall, user } from "../support/database.ts";
import { jsonOf } from "../support/engine.ts";
import { copyOf, fixture } from "../support/scratch.ts";
import { startApp, textIn } from "../support/window.ts";

const LOG = fixture("chatty/logs/desktop-faults.log");

test("a database shows its trace tree, which keys, find and the failures switch all work on", async () => {
  const { page, tree, inspector, button } = await startApp([copyOf("chatty/db/conversations.db")]);
  await textIn(inspector).toContain("New Chat");
  await page.getByRole("option", { name: /Missing rows/ }).click();
  const items = tree.getByRole("treeitem");
  await expect.poll(() => items.count()).toBe(11);
  await textIn(page.getByRole("tabpanel")).toContain("In order, start times not recorded");
  await page.getByRole("option", { name: /Long benchmark/ }).click();
  await textIn(tree).toContain("Run the benchmark");
  await button("Back").click();
  await textIn(tree).toContain("Where do rows get lost?");

  await tree.press("Home");
  await tree.press("ArrowLeft");
  await expect.poll(() => items.count()).toBe(7);
  await page.getByLabel("Find in tree").fill("read_file");
  await textIn(page.getByLabel("Matches")).toBe("1");
  await page.getByLabel("Find in tree").press("Enter");
  await textIn(inspector).toMatch(/read_file .*path src\/parse\.rs.*fn parse\(\) \{\}/);
  await textIn(tree.locator('[aria-selected="true"] mark')).toBe("read_file");

  await button("Failures only").click();
  await textIn(items).toMatch(
    /^Exchange 2 .* Assistant .* write_file src\/parse\.rs failed shell_execute cargo test failed$/,
  );
});

test("the bars zoom, pan and fit", async () => {
  const { page, tab, tree, button } = await startApp([fixture("tallow/faults.log")]);
  await tab("Trace");
  await page.getByRole("option", { name: /Fix the failing/ }).click();
  const bar = () => tree.getByRole("treeitem").filter({ hasText: "Turn 3" }).first().locator(".bar").boundingBox();
  const whole = await bar();
  await tree.getByText("Turn 3").first().dblclick();
  await expect.poll(async () => (await bar()).width).toBeGreaterThan(whole.width * 20);
  const { x } = await bar();
  await tree.press("Shift+ArrowLeft");
  await expect.poll(async () => (await bar()).x).toBeGreaterThan(x);
  await button("Fit").click();
  await expect.poll(bar).toEqual(whole);
});

test("the inspector shows diffs and colours, with the exact text a click away, and copies large output whole", async () => {
  const chat = chattyDatabase();
  const stdout = `\x1b[31mFAILED\x1b[0m ${"y".repeat(200_000)}`;
  const items = [
    toolCall("apply_diff", { path: "a.rs", old_content: "a\nb\n", new_content: "a\nc\n" }),
    toolCall("shell_execute", { command: "make" }, { output: JSON.stringify({ stdout }) }),
  ];
  chat.save("a", [user("Go"), assistant("**Done**")], [null, { items }]);
  chat.database.close();
  const { tree, inspector, button, clipboard } = await startApp([chat.path]);
  await tree.getByText("apply_diff").click();
  await textIn(inspector.locator("del, ins")).toBe("− b + c");
  await tree.getByText("shell_execute").click();
  await textIn(inspector.locator(".ansi-red")).toBe("FAILED");
  await textIn(inspector).toContain("[clipped: 200 kB in all]");
  await button("Copy stdout").click();
  await expect.poll(clipboard).toBe(stdout);
  await tree.getByText("Assistant").click();
  await textIn(inspector.locator("strong")).toBe("Done");
  await button("Exact text of Text").click();
  await textIn(inspector).toContain("**Done**");
});

test("a dump opens in one click, and a conversation leads from the database to the log and back", async () => {
  const { page, tree, button, rowCount } = await startApp([join(copyOf("chatty"), "db/conversations.db"), LOG]);
  await page.getByRole("option", { name: /Missing rows/ }).click();
  await button("Show in desktop-faults.log").click();
  await textIn(tree).toContain("Turn 1 Where do rows get lost?");
  await button("Show in conversations.db").click();
  await page.getByRole("option", { name: /Checkout page/ }).click();
  await tree.getByText("browser_console").first().click();
  await button("Open dump").click();
  await expect.poll(rowCount).toBe(28);
});

test("one selection links timeline, overlay and tree, with back and forward", async () => {
  const { page, tab, timeline, tree, inspector, button, clipboard } = await startApp([LOG]);
  await timeline.press("Home");
  await timeline.locator('[aria-rowindex="14"]').click();
  await tab("Messages");
  await textIn(page.getByRole("tabpanel")).toContain("line 14 ");
  await button("Copy as the app prints it").click();
  await expect
    .poll(clipboard)
    .toBe(jsonOf("chatty/expected.json").logs["logs/desktop-faults.log"].overlay[0].text.join("\n"));

  await button("Next change").click();
  await textIn(inspector).toContain("line 18 ");
  await textIn(page.getByRole("grid", { name: "Overlay" }).locator(".changed")).toBe("1 open");
  await tab("Trace");
  await textIn(tree.locator('[aria-selected="true"]')).toContain("list_directory");
  await tree.getByText("write_file").click();
  await button("Line 106").click();
  await textIn(timeline.locator('[aria-selected="true"]')).toContain("the tool failed");

  await button("Back").click();
  await button("Back").click();
  await textIn(tree.locator('[aria-selected="true"]')).toContain("list_directory");
  await button("Forward").click();
  await textIn(tree.locator('[aria-selected="true"]')).toContain("write_file");
});

test("the overlay plays and scrubs, and marks bytes drawn twice", async () => {
  const { page, tab, button } = await startApp([LOG]);
  await tab("Messages");
  await page.getByRole("option", { name: /Where do rows/ }).click();
  const view = page.getByRole("tabpanel");
  await textIn(view).toContain("line 205 ");
  await page.getByLabel("Moment").fill("0");
  await textIn(view).toContain("line 9 ");
  await button("Play").click();
  await textIn(view).toMatch(/line (1[2-9]|[2-9]\d) /);
  await button("Pause playing").click();
  await page.getByLabel("Moment").fill("125");
  await textIn(view).toContain("bytes 12–38 drawn twice");
});

test("a transcript's per-message overlay can be switched off", async () => {
  const { page, tab } = await startApp([copyOf("chatty/db/conversations.db")]);
  await page.getByRole("option", { name: /Checkout page/ }).click();
  await tab("Messages");
  const messages = page.getByRole("grid", { name: "Messages" });
  await textIn(messages).toContain("147 B 5 trace items 17.9 s 56.9k in / 166 out 93% cache hit $0.0850");
  await page.getByLabel("Per-message overlay").click();
  await textIn(messages).not.toContain("trace items");
  await textIn(messages).toContain("Nothing new.");
});
