import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync, zstdCompressSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { JsonDocuments } from "../../shared/decode/json-documents.ts";
import { turnscope } from "../support/cli.ts";
import { fileWith, jsonOf, open, textOf } from "../support/engine.ts";
import { note, tallow, tallowSession } from "../support/logs.ts";
import { fixture, scratchFolder } from "../support/scratch.ts";

const recordsOf = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const halves = (text: string) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];

async function answers(path: string) {
  const log = await open(path);
  const { format, totals, trees } = log.everything();
  return { format, totals, trees, summaries: log.summaries(), damage: log.source.status.trouble };
}

describe.each(["tallow/faults.log", "pi/session.jsonl", "generic/bunyan.jsonl", "otlp/collector.jsonl"])(
  "%s",
  (name) => {
    const indented = (text: string) =>
      recordsOf(text)
        .map((record) => JSON.stringify(record, null, 2))
        .join("\n");

    test.each<[string, (text: string) => string | Buffer]>([
      ["gzip", (text) => gzipSync(text)],
      ["two gzip members", (text) => Buffer.concat(halves(text).map((half) => gzipSync(half)))],
      ["two zstd frames", (text) => Buffer.concat(halves(text).map((half) => zstdCompressSync(half)))],
      ["indented objects", indented],
      ["indented objects with CR alone", (text) => indented(text).replaceAll("\n", "\r")],
      [
        "indented objects in CRI's wrapper",
        (text) => `${indented(text).replace(/^/gm, "2026-01-02T03:04:05Z stdout F ")}\n`,
      ],
      ["an array on one line", (text) => JSON.stringify(recordsOf(text))],
      ["an array with a record a line", (text) => `[\n${text.trimEnd().replaceAll("\n", ",\n")}\n]\n`],
      [
        "an indented array in UTF-16 with CRLF, packed",
        (text) =>
          gzipSync(
            Buffer.from(`\ufeff${JSON.stringify(recordsOf(text), null, "\t").replaceAll("\n", "\r\n")}`, "utf16le"),
          ),
      ],
      [
        "Docker's wrapper",
        (text) => text.replace(/.{1,300}\n?/g, (log) => `${JSON.stringify({ log, stream: "stdout" })}\n`),
      ],
      [
        "CRI's wrapper",
        (text) =>
          text.replace(
            /(.{1,300})(\n?)/g,
            (_, piece, end) => `2026-01-02T03:04:05.123456789Z stdout ${end ? "F" : "P"} ${piece}\n`,
          ),
      ],
    ])("gives the same answers as %s", async (_how, resave) => {
      expect(await answers(fileWith(resave(textOf(name))))).toEqual(await answers(fixture(name)));
    });
  },
);

test("an indented record is cited by the line where it begins, also after a banner and a torn one", async () => {
  const log = await open(
    fileWith(
      '[info] saved by hand\n\n{\n  "msg": "one"\n}\n{\n  "msg": "to\n{\n  "msg": "three",\n  "id": 9007199254740993\n}\n',
    ),
  );
  expect(log.rows().map(({ line, isUnparsed }) => [line, isUnparsed])).toEqual([
    [1, true],
    [3, false],
    [6, true],
    [7, true],
    [8, false],
  ]);
  expect(log.fieldsAt(8).id).toBe(9007199254740993n);
});

test("a document without an end is shown, and the command says why it has no records", () => {
  const { stderr, json } = turnscope(["summary", fileWith(textOf("atif/trajectory.json").slice(0, -30)), "--json"]);
  expect([json().unparsed, stderr]).toEqual([
    1,
    expect.stringContaining("The JSON object that begins at line 1 has no end"),
  ]);
});

test("so does one that is not valid", () => {
  const { stderr } = turnscope(["summary", fileWith(textOf("atif/trajectory.json").replace(/\n}\s*$/, ",\n}"))]);
  expect(stderr).toContain("The JSON object that begins at line 1 is not valid");
});

test.each([
  ["chatty/logs/desktop-faults.pretty.log", /$/gm, "  "],
  ["otlp/collector.jsonl", /(?<="severityNumber":)\d+/g, '"$&"'],
])("%s counts the same with %s respelled", async (name, pattern, replacement) => {
  expect(textOf(name)).toMatch(pattern);
  const respelled = await open(fileWith(textOf(name).replace(pattern, replacement)));
  expect(respelled.totals()).toEqual((await open(fixture(name))).totals());
});

test("Python's NaN and Infinity are read as those words, and are no duration", async () => {
  const line = (value: string) => `{"msg":"a \\" NaN, b","duration_ms":${value},"more":[${value} ]}\n`;
  const log = await open(fileWith(["NaN", "Infinity", "-Infinity", "5", "NaN", "-NaN", "Inf"].map(line).join("")));
  expect(log.rows().map(({ isUnparsed, durationMs }) => (isUnparsed ? "unparsed" : durationMs))).toEqual([
    null,
    null,
    null,
    5,
    null,
    "unparsed",
    "unparsed",
  ]);
  expect(log.fieldsAt(3)).toEqual({ msg: 'a " NaN, b', duration_ms: "-Infinity", more: ["-Infinity"] });
  expect(await log.lines("duration_ms:NaN")).toEqual([1, 5]);
});

test("bytes that are not UTF-8 spoil only themselves", async () => {
  const log = await open(
    fileWith(Buffer.from(note("caf\xe9 au lait") + note("cut \xf0\x9f") + note("next"), "latin1")),
  );
  expect(log.summaries()).toEqual(["caf\ufffd au lait", "cut \ufffd", "next"]);
  expect(await log.lines("lait OR next")).toEqual([1, 3]);
});

test.each([0, 2])("a saved reply of Avocado's endpoint, indented by %i, gives its rows", async (indent) => {
  const { response } = jsonOf("avocado/oracle/full-list-results-a.json");
  const lines = response.rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  expect(await answers(fileWith(JSON.stringify(response, null, indent)))).toEqual(await answers(fileWith(lines)));
});

test("documents come out the same however their text is cut, and no character but blanks and list signs is lost", async () => {
  const piece = fc.oneof(
    fc
      .dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 })
      .chain((value) => fc.constantFrom(0, 2).map((indent) => JSON.stringify(value, null, indent))),
    fc.constantFrom("\n", "\r\n", "[", "]", ",", "{", '"', "\\", '{"a":', "banner\n"),
  );
  const read = (pieces: string[]) => {
    const documents = new JsonDocuments([]);
    return [...pieces.flatMap((text) => documents.push(text)), documents.rest() ?? []].flat();
  };
  const substance = (text: string) => text.replace(/[\s,[\]]/g, "");
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), fc.integer({ min: 1, max: 9 }), (pieces, size) => {
      const text = pieces.join("");
      const lines = read([text]);
      expect(read(text.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [])).toEqual(lines);
      expect(substance(lines.map((line) => line.text).join(""))).toBe(substance(text));
    }),
    { seed: 3, numRuns: 1500 },
  );
});

test("a container's split lines are joined by stream, and take the wrapper's time only if they have none", async () => {
  const log = await open(
    fileWith(
      [
        '2026-01-02T03:04:05Z stdout P {"level":30,"time":1700000000000,"msg":"sp',
        '2026-01-02T03:04:06Z stderr F {"level":30,"msg":"between"}',
        '2026-01-02T03:04:07Z stdout F lit"}\n',
      ].join("\n"),
    ),
  );
  expect(log.summaries()).toEqual(["between", "split"]);
  expect(log.rows().map(({ line, time, level }) => [line, time, level])).toEqual([
    [2, Date.parse("2026-01-02T03:04:06Z"), "info"],
    [1, 1_700_000_000_000, "info"],
  ]);
});

describe.each([
  ["gzip", gzipSync],
  ["zstd", zstdCompressSync],
])("%s", (_name, pack) => {
  const many = Array.from({ length: 30_000 }, (_, at) => note(`line ${at * 7919}`)).join("");

  test("two files joined into one, with junk appended, keeps every member, and says where reading stopped", async () => {
    const packed = Buffer.concat([pack(note("one")), pack(note("two"))]);
    const { summaries, damage } = await answers(
      fileWith(Buffer.concat([packed, Buffer.from("junk that is no member")])),
    );
    expect([summaries, damage]).toEqual([
      ["one", "two"],
      expect.stringMatching(
        `Reading stopped near byte (${[0, 1, 2, 3, 4].map((more) => packed.length + more).join("|")}):`,
      ),
    ]);
  });

  test("cut short keeps what was unpacked, and says so", async () => {
    const log = await open(fileWith(pack(many).subarray(0, -2000)));
    expect(log.totals().records).toBeGreaterThan(20_000);
    expect(log.source.status.trouble).toContain("ends in the middle");
  });

  test("is followed as members are added", async () => {
    const path = fileWith(pack(note("one")));
    const log = await open(path);
    for (const part of [pack(note("two")).subarray(0, 12), pack(note("two")).subarray(12)]) {
      appendFileSync(path, part);
      await log.source.refresh();
    }
    expect([log.summaries(), log.source.status.trouble]).toEqual([["one", "two"], null]);
  });
});

describe("a folder", () => {
  test("reads rotated files as one stream, oldest first, and follows them through another rotation", async () => {
    const folder = scratchFolder();
    const call = (toolCallId: string) => tallow("tool/call", { toolCallId, name: "bash" });
    const result = (toolCallId: string) => tallow("tool/result", { toolCallId, name: "bash", ok: true });
    writeFileSync(join(folder, "debug.log.2.gz"), gzipSync(tallowSession("s", "Go") + call("a")));
    writeFileSync(join(folder, "debug.log.1"), result("a") + call("b"));
    writeFileSync(join(folder, "debug.log"), result("b") + call("c"));
    writeFileSync(join(folder, "notes.txt"), "no log of tallow's\n");
    const log = await open(folder);
    renameSync(join(folder, "debug.log"), join(folder, "debug.log.0"));
    writeFileSync(join(folder, "debug.log"), result("c"));
    await log.source.refresh();
    expect(log.tree("s").slice(-3)).toEqual(Array(3).fill("      bash"));
    expect([...new Set(log.rows().map(({ file }) => file))]).toEqual(["debug.log.2.gz", "debug.log.1", "debug.log"]);
  });

  test("of several formats is refused by their names, unless one is chosen", () => {
    const folder = scratchFolder();
    for (const name of ["pi/session.jsonl", "tallow/faults.log"])
      writeFileSync(join(folder, name.replace("/", "-")), textOf(name));
    expect(turnscope(["summary", folder])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("pi (1), tallow (1)"),
    });
    expect(turnscope(["summary", folder, "--format", "pi", "--json"]).json().records).toBe(12);
  });

  test("takes in a file that was empty when it was first seen", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "a.jsonl"), textOf("codex/parent.jsonl"));
    writeFileSync(join(folder, "b.jsonl"), "");
    const log = await open(folder);
    await expect
      .poll(async () => {
        writeFileSync(join(folder, "b.jsonl"), textOf("codex/fork.jsonl"));
        await log.source.refresh();
        return log.totals().conversations;
      })
      .toBe(2);
  });
});
