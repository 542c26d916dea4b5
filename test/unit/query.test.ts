import { appendFileSync, readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import Database from "better-sqlite3";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LEVEL_NAMES } from "../../shared/model/level.ts";
import { completionsAt } from "../../shared/query/complete.ts";
import { andTerm, fieldTerm, mistakeIn, withTerm } from "../../shared/query/edit.ts";
import { Needle } from "../../shared/query/needle.ts";
import { parseQuery } from "../../shared/query/parse.ts";
import { recordTest } from "../../shared/query/record-test.ts";
import type { Sought } from "../../shared/query/syntax.ts";
import { Slice } from "../../shared/scan/slice.ts";
import { assistant, chattyDatabase, user } from "../support/database.ts";
import { fileWith, open, textOf } from "../support/engine.ts";
import { copyOf, fixture, scratchFile } from "../support/scratch.ts";

describe("the language", () => {
  test.each([
    ["level:error AND", "AND"],
    ["a (b OR c", "("],
    ["a) b", ")"],
    ["OR b", "OR"],
    ['x "half a phrase', '"half a phrase'],
    ["tool: x", "tool:"],
    ["duration>soon", "duration>soon"],
    ["since:1y", "since:1y"],
    ["a /(b/", "/(b/"],
    ["rustlog:a=loud", "rustlog:a=loud"],
  ])("%j is faulty at %j", (text, part) => {
    const { span } = mistakeIn(text);
    expect(text.slice(span.start, span.end)).toBe(part);
  });

  test.each([
    "chatty_core::llm",
    "https://example.com/a",
    "/usr/bin/env",
    "12:00:01",
    "hit_rate=98",
    "--force",
    'Some("id")',
  ])("%j is a plain word", (text) => {
    expect(parseQuery(text)).toEqual({ type: "text", text });
  });

  test("any text parses or has a mistake inside it", async () => {
    const pieces = fc.constantFrom(...'()"/:<>=-*\\. a1é', "OR", "AND", "NOT", "level", "since", "[");
    await fc.assert(
      fc.property(fc.array(pieces, { maxLength: 14 }), (parts) => {
        const { start = 0, end = 1 } = mistakeIn(parts.join(""))?.span ?? {};
        expect(start >= 0 && start < end && end <= Math.max(1, parts.join("").length)).toBe(true);
      }),
      { seed: 3, numRuns: 5000 },
    );
    expect(mistakeIn("(".repeat(5000)).message).toContain("nest");
  });

  test("a clicked value means itself, whatever it holds", async () => {
    await fc.assert(
      fc.property(
        fc.constantFrom("a", "a.b", "my key", ".kind"),
        fc.string({ unit: fc.constantFrom(...'ab "\\()*/<=:-') }),
        (path, value) => {
          expect(parseQuery(fieldTerm(path, value))).toMatchObject({
            type: "field",
            path,
            operator: ":",
            value,
            regex: undefined,
            isQuoted: value.includes("*") || expect.any(Boolean),
          });
        },
      ),
      { seed: 3, numRuns: 2000 },
    );
  });

  test("terms are added and replaced without changing what the rest means", () => {
    expect(andTerm("a OR b", "c")).toBe("(a OR b) c");
    expect(withTerm("a session:x -session:z b", "session", "y")).toBe("a session:y -session:z b");
  });

  test("names and values are completed at the caret", () => {
    const fields = [
      {
        path: "phase",
        events: 9,
        distinct: 2,
        values: [
          ["plan ready", 5],
          ["result", 4],
        ],
      },
    ];
    expect(completionsAt("x -pha y", 6, fields)[0]).toMatchObject({ text: "x -phase: y", caret: 9 });
    expect(completionsAt("phase:re", 8, fields).map(({ text }) => text)).toEqual([
      "phase:result ",
      'phase:"plan ready" ',
    ]);
    expect(completionsAt('"a pha', 6, fields)).toEqual([]);
  });
});

describe.each(["tallow/faults.log", "avocado/dev-pnpm.log", "chatty/logs/desktop-faults.log"])(
  "any query on %s",
  (name) => {
    /** Terms drawn from the log's own content, each with a naive test of an event that shares no code with the engine's. */
    function termsFor(events) {
      const scalars = (value, path = []) =>
        typeof value === "object" && value !== null
          ? Object.entries(value).flatMap(([key, item]) => scalars(item, Array.isArray(value) ? path : [...path, key]))
          : [[path.join("."), value]];
      const valuesAt = (event, path) =>
        scalars(event.fields)
          .filter(([at]) => at === path)
          .map(([, value]) => value);
      const pairs = events
        .flatMap(({ fields }) => scalars(fields))
        .filter(([, value]) => !/^\d+[a-z%]{1,3}$|^0\d/.test(value));
      const quote = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;
      const pick = (items) => fc.nat(items.length - 1).map((at) => items[at]);
      const times = events.map(({ time }) => time).filter(Boolean);
      return fc.oneof(
        fc.tuple(pick(events), fc.nat(), fc.integer({ min: 2, max: 14 })).map(([{ text }, at, length]) => {
          const words =
            [...text]
              .slice(at % text.length)
              .slice(0, length)
              .join("")
              .replace(/["\\\n].*/s, "") || "a";
          return [
            quote(words.toUpperCase()),
            (event) => event.text.toLowerCase().includes(words.toUpperCase().toLowerCase()),
          ];
        }),
        pick(pairs).map(([path, value]) => [
          `.${path}:${quote(`${value}`)}`,
          (event) => valuesAt(event, path).some((own) => `${own}`.toLowerCase() === `${value}`.toLowerCase()),
        ]),
        pick(pairs.filter(([, value]) => typeof value === "number")).map(([path, value]) => [
          `${path}>=${value}`,
          (event) => valuesAt(event, path).some((own) => own !== null && own >= value),
        ]),
        pick(pairs).map(([path]) => [`has:${path}`, (event) => valuesAt(event, path).some((own) => own !== null)]),
        pick(["tool", "turn"]).map((value) => [`cat:${value}`, ({ fields }) => fields.cat === value]),
        pick(LEVEL_NAMES).map((level) => [
          `level>=${level}`,
          (event) => LEVEL_NAMES.indexOf(event.level) >= LEVEL_NAMES.indexOf(level),
        ]),
        pick([5, 300, 2000]).map((ms) => [`duration>${ms}ms`, ({ durationMs }) => durationMs > ms]),
        pick(times).map((time) => [`since:${new Date(time).toISOString()}`, (event) => event.time >= Math.floor(time)]),
        pick(events.filter(({ conversation }) => conversation)).map(({ conversation }) => [
          `conversation:${conversation}`,
          (event) => event.conversation === conversation,
        ]),
        pick([String.raw`\d{3}\}`, "true$", "[A-Z]{4} c"]).map((source) => [
          `/${source}/`,
          ({ text }) => new RegExp(source, "m").test(text),
        ]),
      );
    }

    function eventsOf(log) {
      log.session.revealSecrets(true);
      const { index, store } = log.reader();
      const conversationOf = (row) =>
        index.symbols.texts[index.steps.name[index.steps.conversation[index.events.step[row]]]];
      return log.rows().map((row, at) => ({
        ...row,
        fields: store.fields(at),
        text: stripVTControlCharacters(store.raw(at)),
        conversation: conversationOf(at),
      }));
    }

    test("gives the rows of a naive scan, also while the file grows", async () => {
      const bytes = readFileSync(fixture(name));
      const term = termsFor(eventsOf(await open(fixture(name))));
      const { query } = fc.letrec((tie) => ({
        query: fc.oneof(
          { maxDepth: 2 },
          term,
          tie("query").map(([text, holds]) => [`-(${text})`, (event) => !holds(event)]),
          fc
            .tuple(tie("query"), tie("query"))
            .map(([a, b]) => [`(${a[0]} ${b[0]})`, (event) => a[1](event) && b[1](event)]),
          fc
            .tuple(tie("query"), tie("query"))
            .map(([a, b]) => [`(${a[0]} OR ${b[0]})`, (event) => a[1](event) || b[1](event)]),
        ),
      }));
      await fc.assert(
        fc.asyncProperty(query, fc.array(fc.nat(bytes.length), { maxLength: 3 }), async ([text, holds], cuts) => {
          const path = fileWith("");
          const log = await open(path, { format: { t: "tallow", a: "avocado-server", c: "chatty" }[name[0]] });
          let written = 0;
          for (const end of [...cuts.toSorted((a, b) => a - b), bytes.length]) {
            appendFileSync(path, bytes.subarray(written, end));
            written = end;
            await log.source.refresh();
            expect(await log.lines(text), text).toEqual(
              eventsOf(log)
                .filter(holds)
                .map(({ line }) => line),
            );
          }
          await log.close();
        }),
        { seed: 5, numRuns: 70 },
      );
    });
  },
);

test("a large file is searched on worker threads to the same result", async () => {
  const one = await (await open(fixture("tallow/faults.log"))).lines("flaky OR data.durationMs>1000");
  const many = await (await open(fileWith(textOf("tallow/faults.log").repeat(400)))).lines(
    "flaky OR data.durationMs>1000",
  );
  expect(many).toEqual(Array.from({ length: 400 }, (_, copy) => one.map((line) => line + copy * 137)).flat());
});

test("words are found in any case and however JSON spelled them, and long numbers stay distinct", async () => {
  const log = await open(
    fileWith('{"a":"CAF\\u00c9","id":9007199254740992}\n{"a":"Café \\"x\\"","id":9007199254740993}\n{"a":"done"}\r\n'),
  );
  expect(await log.lines("café")).toEqual([1, 2]);
  expect(await log.lines('"\\"x\\""')).toEqual([2]);
  expect(await log.lines("id:9007199254740993")).toEqual([2]);
  expect(await log.lines("a:/done$/")).toEqual([3]);
});

test("a database answers the same language", async () => {
  const store = await open(copyOf("chatty/db/conversations.db"));
  expect(await store.lines("conversation:c42b7170")).toHaveLength(10);
  expect(await store.lines("tool:write_file level:error")).toHaveLength(1);
  expect(await store.lines('feedback:ThumbsDown "parse.rs"')).toHaveLength(1);
});

describe("a database's bytes rule out no conversation that holds a match", () => {
  function unusual(encoding: string) {
    const path = scratchFile("conversations.db");
    new Database(path).exec(`PRAGMA encoding = '${encoding}'; CREATE TABLE first (one)`).close();
    const { database, save } = chattyDatabase(path);
    save("numbers", '[{"role":"user","content":[],"size":1.50e3},"bare"]');
    save("broken", [user("Fine")], "[{");
    save("pretty", JSON.stringify([user("Line\nÉcole"), assistant("Done")], null, 2), [null, { items: [] }]);
    save("escaped", String.raw`[{"role":"user","content":"open \/srv\/app\/main.rs"}]`);
    save("Turkish", [user("GARANTİ")]);
    database.close();
    return path;
  }

  test.each([
    ["the sample", () => copyOf("chatty/db/conversations.db")],
    ["UTF-8", () => unusual("UTF-8")],
    ["UTF-16", () => unusual("UTF-16le")],
  ])("%s", async (_name, path) => {
    const { reader, lines } = await open(path());
    const { store, index } = reader();
    const records = Array.from({ length: index.events.length }, (_, row) => ({
      text: () => store.raw(row),
      fields: () => store.fields(row),
    }));
    const words = [...new Set(records.flatMap(({ text }) => text().match(/[A-Za-z_]{3,}|\d{3,}/g) ?? []))];
    const chosen = await fc.sample(fc.shuffledSubarray(words, { minLength: Math.min(60, words.length) }), {
      seed: 3,
      numRuns: 1,
    });
    const queries = chosen[0]
      .slice(0, 60)
      .flatMap((word) => [`"${word.slice(-5)}"`, `has:${word}`, `.content:*${word}*`]);
    for (const query of [
      ...queries,
      "regenerations",
      "src/parse.rs",
      "app/main.rs",
      "garanti",
      '"the file"',
      "has:problem",
      ".problem:*JSON*",
    ]) {
      const wanted = records.filter(recordTest(parseQuery(query) as Sought, undefined));
      expect([query, (await lines(query)).length]).toEqual([query, wanted.length]);
    }
  });
});

test("a database is searched although a column has been dropped since it was read", async () => {
  const { path, database, save } = chattyDatabase();
  for (const id of ["a", "b"]) save(id, [user("A pattern")]);
  const { lines } = await open(path);
  database.exec("ALTER TABLE conversations DROP COLUMN token_usage");
  expect(await lines("pattern")).toHaveLength(2);
});

test("a regex that would never end is stopped, while the engine goes on answering", async () => {
  const log = await open(fileWith(`${"a".repeat(40)}!\n`));
  const searching = log.lines("/(a+)+$/");
  expect(log.summaries()).toHaveLength(1);
  await expect(searching).rejects.toThrow("takes too long");
  expect(await log.lines("/a+!$/")).toEqual([1]);
});

test("the byte search finds what indexOf does", async () => {
  const text = (maxLength: number) => fc.string({ unit: fc.constantFrom(..."aAbB @`é"), minLength: 1, maxLength });
  await fc.assert(
    fc.property(text(30), text(14), text(30), fc.boolean(), (head, sought, tail, isPlanted) => {
      const slice = Slice.of(head + (isPlanted ? sought.toUpperCase() : "") + tail);
      const expected = Buffer.from(slice.text().toLowerCase()).indexOf(sought.toLowerCase());
      expect(new Needle(sought.toLowerCase()).indexIn(slice, 0, slice.end)).toBe(expected);
    }),
    { seed: 3, numRuns: 5000 },
  );
});

describe("answers that must not be a silent zero", () => {
  test.each([
    ["has:duration", "duration>=0"],
    ["has:tool", "tool:*"],
    ["has:conversation", "conversation:*"],
    ["level:err*", "level:error"],
    ["level:/^err/", "level:error"],
    ["status:fail*", "status:failed"],
    ["kind:/^tool/", "kind:tool*"],
  ])("%s is %s", async (query, plain) => {
    const log = await open(fixture("tallow/faults.log"));
    expect(await log.lines(query)).toEqual(await log.lines(plain));
    expect(await log.lines(query)).not.toEqual([]);
  });

  test.each([
    [String.raw`"\u003cb\u003e"`, '"<b>"'],
    [String.raw`"a\/b caf\u00e9"`, '"a/b café"'],
    [String.raw`"x\u003dit\u0027s"`, `"x=it's"`],
    [String.raw`"1\u002B1"`, "1+1"],
    ['"İstanbul"', "İstanbul"],
    [String.raw`"one (1)\ntwo/2"`, fieldTerm("msg", "one (1)\ntwo/2")],
  ])("%s is found by %s", async (json, query) => {
    expect(await (await open(fileWith(`{"msg":"other"}\n{"msg":${json}}\n`))).lines(query)).toEqual([2]);
  });

  test("a level that does not exist is a mistake", () => {
    expect(mistakeIn("level:eror").message).toMatch(/^The levels are/);
  });

  test("times compare across zones, and durations are read under their usual names", async () => {
    const log = await open(
      fileWith('{"at":"2026-03-01T10:00:00Z","duration_ms":5}\n{"at":"2026-03-01T10:00:01Z","duration_ms":2500}\n'),
    );
    expect(await log.lines("at>2026-03-01T04:00:00.5-06:00")).toEqual([2]);
    expect(await log.lines("duration>2s")).toEqual([2]);
  });

  test("a level after a logger's name counts, and one within the message does not", async () => {
    const text = "2027-01-02 07:19:54,019 - chat.api - ERROR - failed\n2027-01-02 07:19:55,019 saw no ERROR here\n";
    expect(await (await open(fileWith(text))).lines("level:error")).toEqual([1]);
  });
});
