import { appendFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Running } from "../support/app.ts";
import { chattyDatabase } from "../support/database.ts";
import { tallow, tallowSession } from "../support/logs.ts";
import { copyOf, scratchFile } from "../support/scratch.ts";
import { emptyWindow, PATIENCE, secondsUsed, untilPainted, watchEngine, windowOn } from "./in-window.ts";
import { largeDatabase } from "./inputs.ts";
import { median, ms, percentile, report, timed, under } from "./measure.ts";
import { saveConversation, turn } from "./shapes.ts";

const IDLE_SECONDS = 10;

async function idle(what: string, running: Running) {
  // The runtime goes on compiling and collecting for a while after work.
  await setTimeout(3000);
  const before = await secondsUsed(running);
  await setTimeout(IDLE_SECONDS * 1000);
  const percent = (((await secondsUsed(running)) - before) / IDLE_SECONDS) * 100;
  report(`window: idle ${what}`, `${percent.toFixed(1)}% of a core`, under(percent, 1, "%"));
  await running.app.close();
}

async function idling() {
  const held = chattyDatabase(copyOf("chatty/db/conversations.db"));
  const windows = {
    "on a log": await windowOn(copyOf("tallow/faults.log")),
    "on a database": await windowOn(held.path),
    "on the start screen": await emptyWindow(),
  };
  await Promise.all(Object.entries(windows).map(([what, running]) => idle(what, running)));
  held.database.close();
}

/** From a write until the timeline has that many rows. */
async function untilRows({ page }: Running, rows: number, write: () => void) {
  const painted = untilPainted(page, "", `document.querySelector('[aria-rowindex="${rows}"]')`);
  await setTimeout(40);
  return timed(() => {
    write();
    return painted;
  });
}

async function appending() {
  const path = scratchFile();
  const append = (turnIndex: number) => appendFileSync(path, tallow("turn/start", { turnIndex }));
  append(0);
  const running = await windowOn(path);
  const delays: number[] = [];
  for (let at = 1; at <= 100; at++) delays.push(await untilRows(running, at + 1, () => append(at)));
  const p95 = percentile(delays, 0.95);
  report("window: append to painted row", `median ${ms(median(delays))}, p95 ${ms(p95)}`, under(p95, 100));
  await running.app.close();
}

/** Keeps to its rate by the clock, whatever the machine is busy with. Returns how many lines it wrote. */
async function flood(path: string, linesASecond: number, seconds: number) {
  const block = Array.from({ length: 125 }, (_, at) => turn(at)).join("");
  const blockLines = block.split("\n").length - 1;
  let lines = 0;
  for (const startedAt = performance.now(); lines < linesASecond * seconds; await setTimeout(5)) {
    const due = Math.min((performance.now() - startedAt) / 1000, seconds) * linesASecond;
    const stamped = block.replace(/"ts":"[^"]+"/g, `"ts":"${new Date().toISOString()}"`);
    for (; lines < due; lines += blockLines) appendFileSync(path, stamped);
  }
  return lines;
}

async function flooding(linesASecond: number, seconds: number, isHeld: boolean) {
  const path = scratchFile();
  appendFileSync(path, tallowSession("flood", "Go"));
  const { app, page, timeline, rowCount } = await windowOn(path);
  await timeline.waitFor();
  const before = await rowCount();
  const longestWait = await watchEngine(page);
  let written: number | undefined;
  void flood(path, linesASecond, seconds).then((lines) => {
    written = lines;
  });
  const keys: number[] = [];
  for (; written === undefined; await setTimeout(200))
    keys.push(
      await timed(() => page.keyboard.press("Shift").then(() => page.evaluate("new Promise(requestAnimationFrame)"))),
    );
  const behind = await timed(async () => {
    for (const until = Date.now() + 30_000; (await rowCount()) < before + written && Date.now() < until; );
  });
  const lost = before + written - (await rowCount());
  const key = percentile(keys, 0.95);
  report(
    `window: follow ${linesASecond.toLocaleString("en")} lines a second for ${seconds} s`,
    `${lost} lost, last row after ${ms(behind)}`,
    { text: "none lost", isMet: lost === 0 },
  );
  report(
    "  a key to the next frame",
    `p95 ${ms(key)}, longest wait ${ms(await longestWait())}`,
    isHeld ? under(key, 100) : undefined,
  );
  await app.close();
}

async function changingDatabase() {
  const { path } = largeDatabase();
  const { database, save } = chattyDatabase(path);
  const running = await windowOn(path);
  await running.tab("Findings");
  await running.page.locator(".finding").first().waitFor(PATIENCE);
  const longestWait = await watchEngine(running.page);
  await running.tab("Timeline");
  await running.timeline.waitFor();
  const before = await running.rowCount();
  const delays: number[] = [];
  for (let turns = 1; turns <= 9; turns++) {
    delays.push(await untilRows(running, before + turns * 2, () => saveConversation(save, 1_000_000, turns)));
    await setTimeout(300);
  }
  report(
    "window: a save in a 1 GB database, to its row",
    `median ${ms(median(delays))}, longest wait ${ms(await longestWait())}`,
  );
  await running.app.close();
  database.close();
}

export async function following() {
  await idling();
  await appending();
  await flooding(50_000, 60, true);
  await flooding(200_000, 15, false);
  await changingDatabase();
}
