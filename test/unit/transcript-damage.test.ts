import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fileWith, open, textOf } from "../support/engine.ts";
import { findingsOf } from "../support/findings.ts";

const SAMPLES = [
  ["claude-code", "claude-code/session.jsonl"],
  ["codex", "codex/parent.jsonl"],
  ["pi", "pi/session.jsonl"],
  ["atif", "atif/trajectory.json"],
  ["otlp", "otlp/collector.jsonl"],
];

const recordsOf = (path: string) =>
  (path.endsWith(".json") ? [textOf(path)] : textOf(path).trim().split("\n")).map((text) => JSON.parse(text));

/** As Python's `json.dumps(value, sort_keys=True)` writes it. */
function sorted(value) {
  if (Array.isArray(value)) return `[${value.map(sorted).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}: ${sorted(value[key])}`).join(", ")}}`;
}

const WRITERS = [JSON.stringify, sorted];
const fileOf = (records, write) => fileWith(records.map((record) => `${write(record)}\n`).join(""));

async function readingOf(path: string) {
  const log = await open(path);
  return { format: log.reader().format.id, ...log.totals() };
}

describe.each(SAMPLES)("%s", (format, path) => {
  test("reads the same with sorted keys and blanks", async () => {
    const [own, rewritten] = WRITERS.map((write) => fileOf(recordsOf(path), write));
    expect(await readingOf(rewritten)).toEqual({ ...(await readingOf(own)), format });
  });

  test("is known by its first record alone", async () => {
    for (const write of WRITERS)
      expect((await readingOf(fileOf(recordsOf(path).slice(0, 1), write))).format).toBe(format);
  });

  test("gives words for any value under any key", async () => {
    const odd = [null, true, -1, "", "__proto__", [], [null], [[]], {}, { toString: 1, valueOf: 1 }, "1e999"];
    const rolls = fc.noBias(fc.array(fc.nat(odd.length * 15), { minLength: 500, maxLength: 500 }));
    const property = fc.asyncProperty(rolls, async (dice) => {
      let rolled = 0;
      const spoil = (key, value) => {
        const roll = dice[rolled++ % dice.length];
        return key !== "" && roll < odd.length ? structuredClone(odd[roll]) : value;
      };
      const write = (record) =>
        JSON.stringify(JSON.parse(JSON.stringify(record), spoil))
          .replaceAll('"1e999"', "1e999")
          .replace('"role"', '"__proto__":{"role":1},"role"');
      const log = await open(fileOf(recordsOf(path), write), { format });
      const { events, trees } = log.everything();
      const details = log.rows().map(({ ref }) => log.session.event(ref));
      const messages = (await findingsOf(log)).map(({ message }) => message);
      expect(details).toHaveLength(events.length);
      expect(JSON.stringify([log.summaries(), trees, messages])).not.toMatch(/\[object Object\]|NaN|undefined/);
      await log.close();
    });
    await fc.assert(property, { numRuns: 40, endOnFailure: true });
  });
});

describe("a first line that is longer than detection looks", () => {
  const prompt = (content) => ({
    parentUuid: null,
    isSidechain: false,
    type: "user",
    message: { role: "user", content },
    uuid: "u",
    sessionId: "s",
  });
  const FIRST_LINES: [string, (text: string) => object][] = [
    ["claude-code", prompt],
    [
      "codex",
      (text) => ({
        timestamp: "2026-10-05T09:00:00Z",
        type: "session_meta",
        payload: { id: "t", base_instructions: { text } },
      }),
    ],
    [
      "codex",
      (instructions) => ({
        id: "0199aaaa-0000-7000-8000-000000000001",
        timestamp: "2026-10-05T09:00:00Z",
        instructions,
      }),
    ],
    [
      "atif",
      (message) => ({
        steps: [{ message, source: "user", step_id: 1 }],
        agent: { name: "a", version: "1" },
        schema_version: "ATIF-v1.7",
      }),
    ],
    ["atif", (notes) => ({ agent: { name: "a", version: "1" }, notes, schema_version: "ATIF-v1.7", steps: [] })],
    ["otlp", (name) => ({ resourceSpans: [{ scopeSpans: [{ spans: [{ name, traceId: "ab", spanId: "cd" }] }] }] })],
  ];

  test.each(FIRST_LINES)("hides no %s file (%#)", async (format, lineWith) => {
    const formats = [];
    for (const write of WRITERS)
      for (const length of [100_000, 2_000_000])
        formats.push((await readingOf(fileOf([lineWith("word ".repeat(length / 5))], write))).format);
    expect(formats).toEqual(Array(4).fill(format));
  });
});
