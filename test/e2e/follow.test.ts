import { appendFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { assistant, chattyDatabase, toolCall, user } from "../support/database.ts";
import { fileWith } from "../support/engine.ts";
import { tallow, tallowSession } from "../support/logs.ts";
import { scratchFile } from "../support/scratch.ts";
import { startApp, textIn } from "../support/window.ts";

const turns = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, at) => tallow("turn/start", { turnIndex: from + at })).join("");

test("a log is followed from before it exists; moving up by wheel, Page Up or scrollbar, or selecting a row, pauses, and one action resumes", async () => {
  const path = scratchFile("debug.log");
  const { page, timeline, rowCount, button, tab } = await startApp([path]);
  await page.getByText("Waiting for debug.log").waitFor();
  writeFileSync(path, turns(0, 200));
  await textIn(timeline).toContain("Turn 199");
  appendFileSync(path, turns(200, 9000));
  await textIn(timeline).toContain("Turn 8999");

  await timeline.hover();
  await page.mouse.wheel(0, -2600);
  await button("Paused").waitFor();
  await textIn(timeline).toContain("Turn 8890");
  const top = await timeline.locator('[aria-rowindex="8890"]').boundingBox();
  appendFileSync(path, turns(9000, 9025));
  await button("25 new rows").waitFor();
  expect(await timeline.locator('[aria-rowindex="8890"]').boundingBox()).toEqual(top);
  await tab("Trace");
  await tab("Timeline");
  await textIn(timeline).toContain("Turn 8890");
  await button("25 new rows").click();
  await textIn(timeline).toContain("Turn 9024");

  await timeline.getByText("Turn 9020").click();
  appendFileSync(path, turns(9025, 9100));
  await button("75 new rows").waitFor();
  await textIn(timeline.locator('[aria-selected="true"]')).toContain("Turn 9020");
  await page.keyboard.press("End");
  await textIn(timeline).toContain("Turn 9099");
  const track = await page.locator("#view .scrollbar").boundingBox();
  for (const moveUp of [() => page.keyboard.press("PageUp"), () => page.mouse.click(track.x + 6, track.y + 99)]) {
    await moveUp();
    await button("Paused").click();
    await textIn(timeline).toContain("Turn 9099");
    await timeline.focus();
  }
  appendFileSync(path, turns(9100, 9200));
  await textIn(timeline).toContain("Turn 9199");

  writeFileSync(path, turns(0, 1));
  await expect.poll(rowCount).toBe(1);
  await page.getByText("The file was cleared").waitFor();
});

test("a running tool grows in the tree until its result comes", async () => {
  const path = fileWith(
    tallowSession("s1", "Build it", Date.now()) +
      tallow("tool/call", { toolCallId: "t", name: "bash", args: { command: "make" } }, Date.now()),
  );
  const { tab, tree } = await startApp([path]);
  await tab("Trace");
  const call = tree.getByRole("treeitem").filter({ hasText: "make" });
  await textIn(call).toContain("no end yet");
  const earlier = await call.innerText();
  await expect.poll(() => call.innerText()).not.toBe(earlier);
  appendFileSync(
    path,
    tallow("tool/result", { toolCallId: "t", name: "bash", ok: false, durationMs: 1500 }, Date.now()),
  );
  await textIn(call).toBe("bash make failed 1.5 s");
});

test("a database is followed while its app writes", async () => {
  const chat = chattyDatabase();
  chat.save("first", [user("Hello"), assistant("Hi")]);
  const { tree } = await startApp([chat.path]);
  await textIn(tree).toContain("Assistant Hi");
  chat.save(
    "second",
    [user("List files"), assistant("Here")],
    [null, { items: [toolCall("list_directory", { path: "src" })] }],
    1_790_000_009,
  );
  await textIn(tree).toContain("list_directory src");
  chat.database.close();
});
