import { appendFileSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fieldTerm } from "../../shared/query/edit.ts";
import { fileWith, open } from "../support/engine.ts";
import { fixture } from "../support/scratch.ts";

const FAULTS = fixture("tallow/faults.log");
const at = (second: number, msg = `${second}`) => `${JSON.stringify({ time: 1_790_000_000 + second, msg })}\n`;

async function rowsOf({ session }, spec) {
  await session.timelines.view(spec).search.update();
  return session.timelines.timeline(spec, 0, 1000).items;
}
const texts = (rows) => rows.map(({ summary }) => summary[0].text);

test("sources merge by time, the same whether they grew or were opened whole", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(2), fc.nat(4), fc.boolean()), { maxLength: 30 }), async (writes) => {
      const paths = [0, 1, 2].map(() => fileWith(""));
      const logs = await Promise.all(paths.map((path) => open(path)));
      const spec = { sources: logs.map(({ id }) => id), query: "" };
      const clocks = [0, 0, 0];
      const written = [];
      for (const [file, pause, isLookedAt] of writes) {
        clocks[file] += pause;
        written.push({ file, second: clocks[file], text: `${written.length}` });
        appendFileSync(paths[file], at(clocks[file], written.at(-1).text));
        await logs[file].source.refresh();
        if (isLookedAt) await rowsOf(logs[0], spec);
      }
      expect(texts(await rowsOf(logs[0], spec))).toEqual(
        written.toSorted((a, b) => a.second - b.second || a.file - b.file).map(({ text }) => text),
      );
      await Promise.all(logs.map((log) => log.close()));
    }),
    { seed: 9, numRuns: 60 },
  );
});

test("in a merge each file keeps its order, an untimed line its place, and a wild date holds nothing back", async () => {
  const one = await open(fileWith(`${at(2)}${at(1)}stack trace\n${at(9e8, "wild")}${at(5)}`));
  const other = await open(fileWith(at(0) + at(3) + at(7)));
  expect(texts(await rowsOf(one, { sources: [one.id, other.id], query: "" }))).toEqual([
    "0",
    "2",
    "1",
    "stack trace",
    "3",
    "wild",
    "5",
    "7",
  ]);
});

test("context surrounds each match, and keeps up with the file", async () => {
  const path = fileWith([1, 2, 3, 4, 5, 6].map((second) => at(second, second % 5 === 1 ? "hit" : "miss")).join(""));
  const log = await open(path);
  const shown = async () =>
    (await rowsOf(log, { sources: [log.id], query: "hit", context: 1 })).map(({ line, isContext }) =>
      isContext ? -line : line,
    );
  expect(await shown()).toEqual([1, -2, -5, 6]);
  appendFileSync(path, at(7) + at(8) + at(9));
  await log.source.refresh();
  expect(await shown()).toEqual([1, -2, -5, 6, -7]);
});

test("sorting puts the longest first, and those with no duration last", async () => {
  const log = await open(FAULTS);
  const durations = (await rowsOf(log, { sources: [log.id], query: "cat:tool", sort: "duration" })).map(
    ({ durationMs }) => durationMs,
  );
  expect(durations).toHaveLength(40);
  expect(durations).toEqual(durations.toSorted((a, b) => (b ?? -1) - (a ?? -1)));
});

test("a cleared view shows only what comes after", async () => {
  const path = fileWith(at(1) + at(2));
  const log = await open(path);
  const spec = { sources: [log.id], query: "", clearedAt: log.session.timelines.lastEvents([log.id]) };
  expect(await rowsOf(log, spec)).toEqual([]);
  appendFileSync(path, at(3));
  await log.source.refresh();
  expect(texts(await rowsOf(log, spec))).toEqual(["3"]);
});

test("find counts within the view and beyond it, and wraps round", async () => {
  const {
    id,
    session: { timelines },
  } = await open(FAULTS);
  const spec = { sources: [id], query: "line<20" };
  await timelines.view(spec).search.update();
  const next = async (from: number, direction: 1 | -1) =>
    (await timelines.nextMatch(spec, "flaky", from, direction)).position + 1;
  expect([await next(0, 1), await next(12, 1), await next(16, 1), await next(12, -1)]).toEqual([13, 17, 13, 17]);
  expect(timelines.find(spec, "flaky", 16)).toMatchObject({
    count: 2,
    hidden: 4,
    current: 1,
    marks: [12.5 / 19, 16.5 / 19],
  });
});

test("the histogram counts every timed event by level, as the file grows and when it is rewritten", async () => {
  const path = fileWith("");
  const log = await open(path);
  const total = async () => {
    await log.source.refresh();
    const { bars } = await log.session.timelines.histogram({ sources: [log.id], query: "" });
    return bars.flat().reduce((sum, count) => sum + count);
  };
  for (let round = 1; round <= 6; round++) {
    appendFileSync(path, Array.from({ length: 100 }, (_, second) => at(round ** 3 * 100 + second)).join(""));
    expect(await total()).toBe(round * 100);
  }
  writeFileSync(path, at(200).repeat(700));
  expect(await total()).toBe(700);
  const faults = await open(FAULTS);
  expect(
    (await faults.session.timelines.histogram({ sources: [faults.id], query: "" })).bars.reduce(
      (sum, bar) => sum + bar[5],
      0,
    ),
  ).toBe(12);
});

test("every listed field and value filters to its own count", async () => {
  for (const path of [FAULTS, fixture("chatty/logs/desktop-may-build.log")]) {
    const log = await open(path);
    const { fields } = await log.session.timelines.fields({ sources: [log.id], query: "" });
    expect(fields.length).toBeGreaterThan(20);
    for (const { path: field, values } of fields) {
      const [value, count] = values.find(([text]) => !text.includes("[hidden]")) ?? [];
      if (value !== undefined)
        expect(await log.lines(fieldTerm(field, value)), `${field} ${value}`).toHaveLength(count);
    }
  }
});

test("an anchor finds its event in another run, but not another event in its place", async () => {
  const path = fileWith(at(1) + at(2));
  const first = await open(path);
  const anchor = first.session.anchorOf(first.rows()[1].ref);
  const again = await open(path);
  expect(again.session.anchored([{ ...anchor, source: again.id }])).toMatchObject([{ line: 2 }]);
  const rewritten = await open(fileWith(at(3) + at(4)));
  expect(rewritten.session.anchored([{ ...anchor, source: rewritten.id }])).toEqual([null]);
});
