import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { TELEMETRY } from "../support/avocado-server.ts";
import { startTurnscope, turnscope } from "../support/cli.ts";
import { jsonOf, textOf } from "../support/engine.ts";
import { tallow } from "../support/logs.ts";
import { copyOf, ROOT } from "../support/scratch.ts";

const SAMPLES = {
  "chatty.log": "chatty/logs/desktop-faults.log",
  "chat-telemetry.ndjson": "avocado/chat-telemetry.ndjson",
  "debug.log": "tallow/faults.log",
};
const RECIPES = new Map(
  [...readFileSync(join(ROOT, "docs/recipes.md"), "utf8").matchAll(/### (.+)\n[^#]*?```sh\nturnscope (.+)\n/g)].map(
    ([, title, command]) => [title, command],
  ),
);

function argumentsOf(title: string) {
  const words = [...RECIPES.get(title).matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);
  return [...words.map((word) => (word in SAMPLES ? copyOf(SAMPLES[word]) : word)), "--json"];
}

/** The answers come from the files by the means that the recipes replace. */
const grep = (items, holds) => items.flatMap((item, at) => (holds(item, at + 1) ? [at + 1] : []));
const CHATTY = stripVTControlCharacters(textOf(SAMPLES["chatty.log"])).split("\n");
const TALLOW = textOf(SAMPLES["debug.log"])
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const durationAt = (line: number) => TALLOW[line - 1].data.durationMs ?? -1;
const { start_line: SECOND_CONVERSATION } = jsonOf("chatty/expected.json").logs["logs/desktop-faults.log"].turns[2];

const ANSWERS = {
  "All events of one conversation": grep(
    CHATTY,
    (text, line) => /^2026.* chatty/.test(text) && line >= 9 && line < SECOND_CONVERSATION - 2,
  ),
  "The render events of one turn": grep(
    CHATTY,
    (text, line) => text.includes(" chatty_gpui::render::") && line >= 61 && line <= 194,
  ),
  "A RUST_LOG filter after the fact": grep(CHATTY, (text) =>
    /Z +(?:WARN|ERROR) |INFO chatty_core::services::llm_service|panicked/.test(text),
  ),
  "Rows by session, phase and outcome": grep(
    TELEMETRY,
    (row) => row.session === "manual-2026-03-01-a" && row.outcome === "planning_exhausted",
  ),
  "Rows by prompt hash": grep(TELEMETRY, ({ promptHash }) => promptHash.startsWith("33f1")),
  "Tool results with their durations, longest first": grep(TALLOW, ({ evt }) => evt === "result").sort(
    (a, b) => durationAt(b) - durationAt(a),
  ),
  "Errors only": grep(TALLOW, ({ cat, data }) => cat === "error" || data.ok === false || data.exitCode > 0),
  "The last 20 entries": grep(TALLOW, (_, line) => line > 117),
};

test("every recipe has a test", () => expect([...RECIPES.keys()]).toEqual([...Object.keys(ANSWERS), "A live tail"]));

test.each(Object.entries(ANSWERS))("%s", (title, lines) => {
  expect(lines.length).toBeGreaterThan(0);
  expect(
    turnscope(argumentsOf(title))
      .objects()
      .map(({ line }) => line),
  ).toEqual(lines);
});

test("A live tail", async () => {
  const args = argumentsOf("A live tail");
  const command = startTurnscope(args);
  await expect.poll(() => command.objects().length).toBe(5);
  appendFileSync(args[1], tallow("agent/end"));
  await expect.poll(() => command.objects().map(({ line }) => line)).toEqual([133, 134, 135, 136, 137, 138]);
});
