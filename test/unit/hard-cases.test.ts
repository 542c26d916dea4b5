import { appendFileSync, readFileSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { turnscope } from "../support/cli.ts";
import { engine, fileWith, following, open, textOf } from "../support/engine.ts";
import { exported } from "../support/exports.ts";
import { alarms, findingsAt, findingsOf } from "../support/findings.ts";
import { chatty, note, tallow, tallowSession } from "../support/logs.ts";
import { fixture, isolatedEnv } from "../support/scratch.ts";

test("empty the file, then append one short record: it says cleared, and nothing from before is joined to it", async () => {
  const log = await following(
    `${tallowSession("s1", "Hello") + tallow("tool/call", { toolCallId: "t1", name: "bash" })}{"ts":"20`,
  );
  expect(await log.after(() => truncateSync(log.path))).toEqual([]);
  expect(log.source.status.notice?.text).toContain("cleared");
  await log.append(tallow("tool/result", { toolCallId: "t1", name: "bash", ok: true }));
  expect(log.rows().map(({ line }) => line)).toEqual([1]);
  expect(log.tree("none")).toEqual(["No session id", "  bash [call not logged]"]);
});

test.each([
  ["as long", note("bbb").repeat(100)],
  ["longer", note("bbbb").repeat(100)],
])("overwrite a followed file with different content that is %s: it is read from the start", async (_how, content) => {
  const log = await following(note("aaa").repeat(100));
  await expect
    .poll(async () => (await log.after(() => writeFileSync(log.path, content))).every((text) => text.startsWith("b")))
    .toBe(true);
  expect(log.totals()).toMatchObject({ records: 100, unparsed: 0 });
  expect(log.source.status.notice?.text).toContain("rewritten");
});

test("rename a.log to a.log.1, add a last line, create a new one: each line once, in order, with the switch marked", async () => {
  const log = await following(note("one"));
  await log.after(() => {
    renameSync(log.path, `${log.path}.1`);
    appendFileSync(`${log.path}.1`, note("two"));
    writeFileSync(log.path, note("four"));
  });
  await log.after(() => appendFileSync(`${log.path}.1`, note("three")));
  expect(await log.append(note("five"))).toEqual(["one", "two", "three", "four", "five"]);
  expect(log.rows().map(({ line, marker }) => [line, marker])).toEqual([
    [1, null],
    [2, null],
    [3, null],
    [1, "new file"],
    [2, null],
  ]);
  expect(await log.lines("f")).toEqual([1, 2]);
});

test("append half a line, then its rest: an unterminated last line is visible, and updated rather than duplicated", async () => {
  const log = await following(`${note("one")}{"msg":"he`);
  expect(log.summaries()).toEqual(["one", '{"msg":"he']);
  expect(await log.append('llo"}')).toEqual(["one", "hello"]);
  expect(await log.append("\n")).toEqual(["one", "hello"]);
  expect(log.totals()).toMatchObject({ records: 2, unparsed: 0 });
});

describe("a 4-byte emoji is intact and can be found", () => {
  test("written 2 bytes at a time", async () => {
    const bytes = Buffer.from(note("😀"));
    const log = await following(bytes.subarray(0, 10));
    expect([await log.append(bytes.subarray(10)), await log.lines("😀")]).toEqual([["😀"], [1]]);
  });

  test.each([8192, 1 << 18, 1 << 20])("across a read-buffer edge at %i, in UTF-8 and UTF-16", async (edge) => {
    const utf16 = Buffer.from(`\ufeff${note("x".repeat(edge / 2 - 21)) + note("😀")}`, "utf16le");
    for (const content of [note("x".repeat(edge - 21)) + note("😀"), utf16]) {
      const log = await open(fileWith(content));
      expect([log.summaries()[1], await log.lines("😀"), await log.lines("\ufffd")]).toEqual(["😀", [2], []]);
    }
  });
});

test("a followed file's app appends to, renames and deletes it: it is never blocked, and the log is never modified", async () => {
  const log = await following(note("one"));
  await log.append(note("two"));
  const { mtimeMs } = statSync(log.path);
  await log.after(() => renameSync(log.path, `${log.path}.1`));
  expect([readFileSync(`${log.path}.1`, "utf8"), statSync(`${log.path}.1`).mtimeMs]).toEqual([
    note("one") + note("two"),
    mtimeMs,
  ]);
  expect(await log.after(() => rmSync(`${log.path}.1`))).toEqual(["one", "two"]);
});

test("follow with a filter on as the file grows large, then close it: memory tracks the index, and closing frees it", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const used = () => {
    collect();
    const { heapUsed, external } = process.memoryUsage();
    return heapUsed + external;
  };
  const round = note(`needle ${"x".repeat(2000)}`).repeat(5000);
  const path = fileWith(round);
  const grow = async () => {
    const log = await open(path);
    await log.lines("needle");
    const before = used();
    for (let turn = 2; turn <= 10; turn++) {
      appendFileSync(path, round);
      await log.source.refresh();
      expect(await log.lines("needle")).toHaveLength(turn * 5000);
    }
    await expect.poll(() => used() - before).toBeLessThan(round.length);
    const index = new WeakRef(log.reader().index);
    await log.close();
    return index;
  };
  const index = await grow();
  await expect.poll(() => used() && index.deref() === undefined).toBe(true);
  expect([...engine.sources.values()].map(({ request }) => request.path)).not.toContain(path);
});

test.each([
  ["UTF-16LE", "utf16le"],
  ["UTF-8", "utf8"],
] as const)(
  "JSON lines saved as %s with a BOM: the same records, findings and line numbers, also while following",
  async (shown, encoding) => {
    const bytes = Buffer.from(`\ufeff${textOf("tallow/faults.log")}`, encoding);
    const log = await following("");
    for (const [start, end] of [[0, 1], [1, 3], [3, 9001], [9001]]) await log.append(bytes.subarray(start, end));
    const plain = await open(fixture("tallow/faults.log"));
    const told = async (one: typeof plain) => (await findingsOf(one)).map(({ message, lines }) => [message, lines]);
    expect([log.everything(), await told(log)]).toEqual([plain.everything(), await told(plain)]);
    expect(log.source.status.encoding).toBe(shown);
  },
);

test("records end in a mix of CRLF and LF: done$ is found, with no stray CR in the last field", async () => {
  const log = await open(
    fileWith("level=info msg=a state=done\r\nlevel=info msg=b state=done\nlevel=info msg=done state=x\r\n"),
  );
  expect([await log.lines("/done$/"), log.fieldsAt(1).state]).toEqual([[1, 2], "done"]);
});

test("a start-up banner, a torn record and a plain stack trace stay in place as text, and the format can be overridden", async () => {
  const odd = ['{"ts":"2026-03', "Error: boom", "    at main (app.js:1:1)"];
  const path = fileWith(`Starting up\n${tallowSession("s", "Go") + odd.join("\n")}\n${tallow("turn/end")}`);
  const log = await open(path);
  expect(log.rows().flatMap(({ isUnparsed, line }) => (isUnparsed ? line : []))).toEqual([1, 6, 7, 8]);
  expect(log.source.status).toMatchObject({ format: { id: "tallow" }, events: 9, unparsed: 4 });
  expect(log.fieldsAt(8)).toEqual({ text: odd[2] });
  expect((await open(path, { format: "text" })).totals()).toMatchObject({ records: 9, unparsed: 0 });
});

test("colour escapes around the level and between a key, = and its value show only in the raw view", async () => {
  const line = chatty("\x1b[33m WARN\x1b[0m", "app", "slow \x1b[3mkey\x1b[0m\x1b[2m=\x1b[0mvalue");
  const log = await open(fileWith(line));
  const { row, fields, raw } = log.session.event(log.rows()[0].ref);
  expect([row.level, fields.key, raw, await log.lines('"key=value"')]).toEqual(["warn", "value", line.trimEnd(), [1]]);
  expect(JSON.stringify([row, fields])).not.toContain("u001b");
});

describe("lines stamped 10:00:02, 10:00:01, decades ahead, 10:00:03", () => {
  const times = ["2026-03-01T10:00:02Z", "2026-03-01T10:00:01Z", "2071-03-01T10:00:00Z", "2026-03-01T10:00:03Z"].map(
    Date.parse,
  );
  const steps = ["a", "a", "b", "b"];

  test.each([
    ["back in time", times],
    ["with the wild date as a call's end", [times[0], times[2], times[1], times[3]]],
  ])("%s: each keeps its time and place, with no negative duration or invented stall", async (_how, stamps) => {
    const lines = stamps.map((time, at) =>
      tallow(at % 2 ? "tool/result" : "tool/call", { toolCallId: steps[at], name: "bash", ok: true }, time),
    );
    const path = fileWith(lines.join(""));
    const log = await open(path);
    expect(log.rows().map(({ time }) => time)).toEqual(stamps);
    expect(log.rows().filter(({ durationMs }) => durationMs < 0 || durationMs > 2000)).toEqual([]);
    expect(alarms(await findingsAt(path))).toEqual([]);
  });
});

describe("a line with no zone", () => {
  const stamped = (...times: string[]) => fileWith(times.map((time) => `{"time":"${time}","msg":"m"}\n`).join(""));
  const instants = async (path: string, zone?: string, chunkBytes?: number) =>
    (await open(path, { zone, chunkBytes })).rows().map(({ time }) => new Date(time).toISOString().slice(5, 16));

  test.each([
    [undefined, "01-15T12:00"],
    ["-06:00", "01-15T18:00"],
    ["+0530", "01-15T06:30"],
    ["Asia/Kathmandu", "01-15T06:15"],
  ])("is taken to be in %s, while 12:00:00Z and 06:00:00-06:00 stay one instant", async (zone, instant) => {
    const path = stamped(
      "2026-01-15T12:00:00Z",
      "2026-01-15T06:00:00-06:00",
      "2026-01-15 12:00:00 UTC",
      "2026-01-15T12:00:00",
    );
    expect(await instants(path, zone)).toEqual([...Array(3).fill("01-15T12:00"), instant]);
    const log = await open(path, { zone });
    expect([log.source.status.zone, log.fieldsAt(4).time]).toEqual([zone ?? "UTC", "2026-01-15T12:00:00"]);
  });

  test.each([undefined, 40])("is right across daylight-saving changes, in chunks of %s", async (chunkBytes) => {
    const readings = ["03-08T01:59", "03-08T02:30", "03-08T03:00", "11-01T00:59", "11-01T01:30", "11-01T02:00"];
    const path = stamped(...[...readings, ...readings].map((reading) => `2026-${reading}:00.000`));
    const expected = ["03-08T06:59", "03-08T07:30", "03-08T07:00", "11-01T04:59", "11-01T05:30", "11-01T07:00"];
    expect(await instants(path, "America/New_York", chunkBytes)).toEqual([...expected, ...expected]);
  });

  test("can be local, and is searched and merged by its instant", async () => {
    const path = fileWith("2026-07-01 12:00:00,000 INFO app: noon\n");
    const { json } = turnscope(["query", path, "until:2026-07-01T10:01Z", "--zone", "local", "--json"], "", {
      ...isolatedEnv(),
      TZ: "Europe/Paris",
    });
    expect(json().time).toBe("2026-07-01T10:00:00.000Z");
    const [zoned, bare] = [await open(stamped("2026-07-01T11:00:00Z")), await open(path, { zone: "+02:00" })];
    const view = bare.session.timelines.view({ sources: [zoned.id, bare.id], query: "" });
    await view.search.update();
    expect(Array.from({ length: view.count }, (_, at) => view.at(at).source)).toEqual([bare.id, zoned.id]);
  });

  test("is not seen in a time whose zone is yet to be written", async () => {
    const log = await following("level=info time=2026-01-15T12:00:00Z\nlevel=info time=2026-01-15T12:00:01");
    await log.append("Z\n");
    expect(log.source.status.zone).toBeNull();
  });
});

test("numeric ids 9007199254740992 and 9007199254740993 stay distinct in display, filter, grouping, copy and export", async () => {
  const ids = ["9007199254740992", "9007199254740993"];
  const lines = ids.map((id) => `{"level":"error","msg":"m","request_id":${id}}`);
  const log = await open(fileWith(lines.join("\n")));
  const view = { sources: [log.id], query: "" };
  const counted = (await log.session.timelines.fields(view)).fields.find(({ path }) => path === "request_id");
  expect(counted.values.toSorted()).toEqual(ids.map((id) => [id, 1]));
  expect(
    log.session
      .conversations(log.id, 0, 9)
      .items.map(({ id }) => id)
      .sort(),
  ).toEqual(ids);
  for (const [at, id] of ids.entries()) {
    for (const query of [`request_id:${id}`, `conversation:${id}`, id])
      expect(await log.lines(query)).toEqual([at + 1]);
    expect(log.session.event(log.rows()[at].ref, true)).toMatchObject({
      raw: lines[at],
      fields: { request_id: BigInt(id) },
    });
  }
  expect(await log.lines(`request_id>${ids[0]}`)).toEqual([2]);
  for (const as of ["jsonl", "csv"] as const) {
    const { text } = await exported(log, as, { columns: ["request_id"] });
    expect([...new Set(text.match(/9007\d+/g))]).toEqual(ids);
  }
});
