import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chattyLog } from "../../shared/formats/chatty/index.ts";
import type { LogFormat } from "../../shared/formats/format.ts";
import { formatById } from "../../shared/formats/index.ts";
import { declareFields, derived, field } from "../../shared/scan/fields.ts";
import { jsonLines } from "../../shared/scan/grammar.ts";
import { hashBytes } from "../../shared/scan/interner.ts";
import { Scanner } from "../../shared/scan/scanner.ts";
import { Slice } from "../../shared/scan/slice.ts";
import { TimeReader } from "../../shared/scan/time.ts";
import { textOf } from "../support/engine.ts";
import { byPosition, scan } from "../support/scan.ts";

fc.configureGlobal({ seed: 20_270_102, numRuns: 400 });

describe("JSON lines", () => {
  const FIELDS = Object.values(
    declareFields({
      a: field("tag", "a"),
      name: field("symbol", "d.name"),
      n: field("number", "d.n"),
      ok: field("flag", "ok"),
      item: field("tag", "d.*.a"),
      itemLength: derived((text) => text.length, "d.*.name"),
    }),
  );

  // Spelled by hand rather than by JSON.stringify, for the blanks, escapes and repeated keys that it never writes.
  const blank = fc.constantFrom("", "", "", "", " ", "\t ");
  const key = fc.constantFrom('"a"', '"d"', '"d"', '"name"', '"n"', '"ok"', '"x"', '"\\u0061"', '"n\\u0061me"', '""');
  const scalar = fc.oneof(
    fc.constantFrom('"x"', '"y"', '""', '"\\"a\\":1"', '"é😀"', '"\\u00e9\\n"', '"\\\\"', "null", "true", "false"),
    fc.constantFrom("0", "-0.5", "12", "1e3", "2.50", "123456789012345678", "1E-2"),
    fc.string({ unit: "grapheme", maxLength: 12 }).map((text) => JSON.stringify(text)),
  );
  const { object } = fc.letrec<{ object: string; value: string }>((tie) => ({
    object: fc
      .array(fc.tuple(blank, key, blank, blank, tie("value"), blank), { maxLength: 4 })
      .map((pairs) => `{${pairs.map(([a, name, b, c, value, d]) => `${a}${name}${b}:${c}${value}${d}`).join(",")}}`),
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      scalar,
      tie("object"),
      fc.array(tie("object"), { maxLength: 3 }).map((items) => `[${items.join(",")}]`),
      fc.array(tie("value"), { maxLength: 2 }).map((items) => `[${items.join(", ")}]`),
    ),
  }));
  const damage = fc.tuple(
    fc.nat(),
    fc.nat(2),
    fc.constantFrom("", '"', "\\", ",", "}", "{", "0", ".", "e", "\x01", "x", " "),
  );

  function expected(line: string) {
    let value: Record<string, Record<string, unknown>>;
    try {
      value = JSON.parse(line, (_key, item, context?: { source?: string }) =>
        typeof item === "number" ? Object.assign(Object(item), context) : item,
      );
    } catch {
      return null;
    }
    if (value?.constructor !== Object) return null;
    const asSymbol = (item) =>
      item instanceof Number ? item.source : typeof item === "object" ? undefined : item?.toString();
    const asNumber = (item) =>
      item instanceof Number
        ? Number(item)
        : typeof item === "string" && /^[-\d]/.test(item) && !Number.isNaN(Number(item))
          ? Number(item)
          : undefined;
    const inner = value.d?.constructor === Object ? value.d : {};
    const items = (Array.isArray(value.d) ? value.d : []).map((item) =>
      item?.constructor === Object ? { "d.*.a": asSymbol(item.a), "d.*.name": asSymbol(item.name)?.length } : {},
    );
    const ok = typeof value.ok === "boolean" ? Number(value.ok) : undefined;
    return Object.fromEntries(
      Object.entries({
        a: asSymbol(value.a),
        "d.name": asSymbol(inner.name),
        "d.n": asNumber(inner.n),
        ok,
        ...byPosition(items),
      }).filter(([, item]) => item !== undefined),
    );
  }

  test("agree with JSON.parse, whole or damaged, by the slow way and the fast", async () => {
    await fc.assert(
      fc.property(fc.array(fc.tuple(object, fc.array(damage, { maxLength: 6 })), { maxLength: 6 }), (cases) => {
        // A damaged line follows its whole self, so that it meets the shape that was learned from it.
        const lines = cases
          .flatMap(([whole, damages]) => [
            whole,
            whole,
            ...damages.map(([at, cut, put]) => [...whole].toSpliced(at % whole.length, cut, put).join("")),
          ])
          .filter((line) => line.trim() !== "");
        expect(scan(lines.join("\n"), FIELDS, [jsonLines(FIELDS)])).toEqual(lines.map(expected));
      }),
    );
  });

  test("agree with JSON.parse where each line repeats most of the one before, however long", async () => {
    const value = fc.oneof(
      scalar,
      fc.constantFrom("1", "12", "12.5", '"x"', '"xy"', "[1]", "[1,2]"),
      fc.nat(900).map((length) => `"${"long ".repeat(200).slice(0, length)}"`),
    );
    await fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(5), value), { minLength: 20, maxLength: 60 }), (changes) => {
        const values = ["1", '"x"', '"x"', "1", "1", "true"];
        const lines = changes.map(([at, changed]) => {
          values[at] = changed;
          const [first, name, between, n, last, ok] = values;
          return `{"x":${first},"d":{"name":${name},"y":${between},"n":${n}},"z":${last},"ok":${ok}}`;
        });
        expect(scan(lines.join("\n"), FIELDS, [jsonLines(FIELDS)])).toEqual(lines.map(expected));
      }),
    );
  });

  test("nested past the limit are unparsed, not a crash", () => {
    const nested = (depth: number) => `{"x":${"[".repeat(depth)}${"]".repeat(depth)}}`;
    expect(scan(`${nested(400)}\n${nested(100_000)}`, FIELDS, [jsonLines(FIELDS)])).toEqual([{}, null]);
  });
});

test("a tracing line reads the same from a learned shape as on its own", async () => {
  const lines = ["desktop-faults.log", "desktop-faults.compact.log"].flatMap((name) =>
    textOf(`chatty/logs/${name}`).split("\n").slice(2, 160),
  );
  for (const target of ["app::net", "app"])
    for (const body of [
      'Call timed out server="a b" detail="x conv_id=y \\" z" conv_id=abc ms=7',
      'Said "so conv_id=a id=b',
      'Said \\ detail="a" conv_id=a',
      'id=a detail="b c" conv_id=d',
      "ToolResult: Error detected tool_id=a error=it failed, conv_id=b",
      "Stream error error=it { failed conv_id=b",
      "Retrying reason=too slow\\ conv_id=b id=",
      'tool_call_started tool_id=a tool_name=b text_before_len=1 note="c d"',
    ])
      lines.push(...Array(20).fill(`2026-09-14T09:12:03.481225Z  WARN ${target}: ${body}`));
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(3),
    fc.constantFrom("", " ", '"', "=", ",", "7", "true", " conv_id=x", " tool_name=x", ":", "\\", "\x1b[0m"),
  );
  await fc.assert(
    fc.property(fc.constantFrom(...lines), edit, (line, [at, cut, put]) => {
      const edited = line.slice(0, at % line.length) + put + line.slice((at % line.length) + cut);
      const [alone] = scan(edited, chattyLog.fields, chattyLog.grammars);
      fc.pre(alone !== null && alone !== undefined);
      expect(scan(`${line}\n${edited}\n`, chattyLog.fields, chattyLog.grammars).at(-1)).toEqual(alone);
    }),
    { numRuns: 3000 },
  );
});

test.each([
  ["avocado/server-pretty.log", "avocado-server", /^(?=\[)/m],
  ["chatty/logs/desktop-faults.pretty.log", "chatty", /^(?= {2}\d)/m],
])("a record of %s reads the same from a shape of several lines as by the slow way", async (name, id, start) => {
  const { fields, grammars } = formatById(id) as LogFormat;
  const unlearning = grammars.map((grammar) => ({
    ...grammar,
    read(record) {
      const reading = grammar.read(record);
      return reading && { ...reading, isTypical: false };
    },
  }));
  const inserted = fc.constantFrom(
    ...["", " ", "    ", "\n", "\n\n", "\r", '"', ",", ":", "{", "}", "[", "7", "true", "null", "é", "\x1b[0m"],
    ...['\n    session: "b"', "\n      more", "\n    in a span", ", conv_id: x", '{"level":30}'],
    "Planner generated an unsupported prop; stripped before apply",
  );
  const respelled = fc.constantFrom(
    (text: string) => text,
    (text: string) => text.replaceAll("\n", "\r\n"),
    (text: string) => text.replace(/\b\w+(?=: )/g, "\x1b[35m$&\x1b[39m"),
    (text: string) => text.replace(/^\[/gm, "[2026-03-01 "),
    (text: string) => text.replace(/^(?=.)/gm, "web:dev: "),
  );
  const records = fc.constantFrom(...textOf(name).split(start));
  const edits = fc.array(fc.tuple(fc.nat(2000), fc.nat(3), inserted), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.property(records, edits, respelled, (record, edits, respell) => {
      const edited = edits.map(([at, cut, put]) => [...record].toSpliced(at % record.length, cut, put).join(""));
      const text = respell([record, record, ...edited, record].join(""));
      expect(scan(text, fields, grammars, { withLines: true })).toEqual(
        scan(text, fields, unlearning, { withLines: true }),
      );
    }),
    { numRuns: 1500 },
  );
});

test("a pino-pretty record is indexed with the values that it is shown with", () => {
  const { fields, grammars } = formatById("avocado-server") as LogFormat;
  const odd = ['"a"\n      b', "bare words", '"a"\n    session: "b"', '"a" \n    level: "warn"'];
  const text = [
    textOf("avocado/server-pretty.log"),
    "[07:08:43\ufeff] INFO: Hi\n",
    ...odd.map((value) => `[07:08:43] INFO: Hi\n    session: ${value}\n`),
  ].join("");
  const shown = text.split(/^(?=\[)/m).map((record) => grammars[1].parse(record, record));
  const some = ({ level, event, phase, session, outcome, inputTokens }) => [
    level,
    event,
    phase,
    session,
    outcome,
    inputTokens,
  ];
  expect(scan(text, fields, grammars).map(some)).toEqual(shown.map(some));
});

test.each([
  ["chatty/logs/desktop-faults.pretty.log", "chatty"],
  ["chatty/logs/chatty-tui.log", "chatty"],
  ["generic/python-logging.log", "python"],
])("%s reads the same whether or not each record is read again with its later lines", (name, id) => {
  const { fields, grammars } = formatById(id) as LogFormat;
  const always = grammars.map((grammar) => ({ ...grammar, addsNoField: undefined }));
  const stack = "2026-01-01T00:00:00Z  WARN a::b: Failed error=Error: x\n    at f (a.js:1) tool_id=late\n";
  expect(scan(textOf(name) + stack, fields, grammars)).toEqual(scan(textOf(name) + stack, fields, always));
});

test.each([
  [
    "a colour code inside a string's quote",
    '{"timestamp":"2026-01-01T00:00:00Z","level":"INFO","fields":{"conv_id":"\x1b[0m@"}}',
    "a",
    'Some(\\"b\\")',
  ],
  ["an escape that is cut off", "2026-01-01T00:00:00Z INFO a::b: LLM completion call usage input=\x1b@", "7", "[0m140"],
  [
    "a sequence that is cut off",
    "2026-01-01T00:00:00Z INFO a::b: LLM completion call usage input=\x1b[@",
    "é",
    "0m140",
  ],
])("%s does not change how the next line reads", (_what, line, first, second) => {
  const read = (...values: string[]) =>
    scan(values.map((value) => `${line.replace("@", value)}\n`).join(""), chattyLog.fields, chattyLog.grammars).at(-1);
  expect(read(first, second)).toEqual(read(second));
});

test("a time with no zone counts only where it begins a record", () => {
  const hasBareTime = (rest: string) => {
    const { bytes, end } = Slice.of(
      `2026-01-01T00:00:00Z INFO a::b: render_message index=1\n2026-01-01T00:00:00 ${rest}\n`,
    );
    return Number.isFinite(new Scanner(chattyLog.fields, chattyLog.grammars).scan(bytes, end, false).firstBareTime);
  };
  expect(["continued text", "INFO a::b: render_message index=2"].map(hasBareTime)).toEqual([false, true]);
});

describe("times", () => {
  const reader = new TimeReader();
  const read = (text: string) => reader.read(Slice.of(text), 0);

  test("agree with Date.parse in every spelling", async () => {
    const date = fc.date({ min: new Date(1e9), max: new Date(4e12), noInvalidDate: true });
    await fc.assert(
      fc.property(
        date,
        fc.constantFrom("Z", "", "+02:00", "-0630", "z"),
        fc.constantFrom("T", " "),
        fc.constantFrom(19, 21, 23),
        (when, zone, gap, length) => {
          const local = when.toISOString().slice(0, length);
          expect(read(local.replace("T", gap) + zone)).toBe(Date.parse(local + (zone.toUpperCase() || "Z")));
        },
      ),
    );
  });

  test("keep microseconds, and refuse dates that do not exist", () => {
    expect(read("2026-09-14T09:12:03.481225Z") - read("2026-09-14T09:12:03.481Z")).toBeCloseTo(0.225, 3);
    expect(read("2026-09-14 09:12:03,481")).toBe(Date.parse("2026-09-14T09:12:03.481Z"));
    for (const text of [
      "2026-02-30T00:00:00Z",
      "2026-13-01T00:00:00Z",
      "2026-01-01T24:00:00Z",
      "2026-01-01T00:00:61.000Z",
      "20x6-01-01T00:00:00Z",
    ])
      expect(read(text)).toBeNaN();
  });
});

test("ids that differ a little do not collide", () => {
  const ids = Array.from({ length: 100_000 }, (_, at) => [
    `call_${at}`,
    `${String(at).padStart(8, "0")}-902a-474f-91fa-2ac0079dd25a`,
    `toolu_01${at.toString(36)}AAAA`,
  ]).flat();
  const hashes = ids.map((id) => Slice.of(id)).map(({ view, end }) => hashBytes(view, 0, end));
  expect(new Set(hashes).size).toBe(ids.length);
});
