import { appendFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { paced } from "../../electron/engine/pace.ts";
import { assistant, chattyDatabase, toolCall, user } from "../support/database.ts";
import { engine, fileWith, open } from "../support/engine.ts";
import { tallow } from "../support/logs.ts";

test("paced work lets other work in, and is dropped once it is not wanted", async () => {
  function* endless() {
    for (;;) yield;
  }
  let isWanted = true;
  const working = paced(endless(), () => isWanted);
  await setImmediate();
  isWanted = false;
  expect(await working).toBeUndefined();
});

test("a source that is kept still takes in its new lines afterwards, even if the work fails", async () => {
  const path = fileWith(tallow("turn/start", { turnIndex: 0 }));
  const { id, source } = await open(path);
  let refreshed: Promise<void>;
  const working = engine.whileStill([id, id], async () => {
    appendFileSync(path, tallow("turn/start", { turnIndex: 1 }));
    refreshed = source.refresh();
    for (let round = 0; round < 100; round++) await setImmediate();
    throw new Error(`saw ${source.status.events}`);
  });
  await expect(working).rejects.toThrow("saw 1");
  await refreshed;
  expect(source.status.events).toBe(2);
});

test("two works that keep the same sources still both end", async () => {
  const [first, second] = [await open(fileWith("a\n")), await open(fileWith("b\n"))];
  const works = [
    engine.whileStill([first.id, second.id], () => setImmediate(1)),
    engine.whileStill([second.id, first.id], () => setImmediate(2)),
  ];
  expect(await Promise.all(works)).toEqual([1, 2]);
});

test("what is remembered of a stored conversation ends when it changes", async () => {
  const { path, save } = chattyDatabase();
  const saveWith = (id: string, prompt: string, error: string) =>
    save(id, [user(prompt), assistant("No")], [null, { items: [toolCall("bash", {}, { state: { Error: error } })] }]);
  saveWith("same", "pears", "disk full");
  saveWith("changed", "pears sk-Ab3dEf6hIj9kLm2nOp5q", "timed out");
  const followed = await open(path);
  const answers = async ({ id, session, lines }: typeof followed) => {
    await session.findings.diagnose(id);
    const { items } = session.findings.findings(id, ["warn", "error"], 10);
    return { findings: items.map(({ message }) => message), pears: (await lines("pears")).length };
  };
  expect(await answers(followed)).toMatchObject({ pears: 2, findings: { length: 3 } });
  saveWith("changed", "plums", "not found");
  await followed.source.refresh();
  const after = await answers(followed);
  expect(after).toEqual({
    pears: 1,
    findings: [expect.stringContaining("disk full"), expect.stringContaining("not found")],
  });
});

test("work that has paused reads no more of a source that was closed", async () => {
  const log = await open(fileWith(tallow("turn/start", { text: "x ".repeat(500) }).repeat(3000)));
  const counting = [
    log.session.timelines.vocabulary(log.id),
    log.session.timelines.fields({ sources: [log.id], query: "" }),
  ];
  await log.close();
  for (const { sampled } of await Promise.all(counting)) expect(sampled).toBeLessThan(3000);
});
