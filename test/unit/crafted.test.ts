import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isTooIntricate } from "../../renderer/ui/markdown-limits.ts";
import { detectFormat, rewriterFor } from "../../shared/formats/index.ts";
import { completionsAt } from "../../shared/query/complete.ts";
import { mistakeIn } from "../../shared/query/edit.ts";
import { maskText } from "../../shared/secrets/mask.ts";
import { chattyDatabase, user } from "../support/database.ts";
import { fileWith, open, textOf } from "../support/engine.ts";
import { exported } from "../support/exports.ts";
import { findingsOf } from "../support/findings.ts";
import { copyOf, fixture } from "../support/scratch.ts";

// At this length, work that grew with its square would not end.
const LONG = 2_000_000;
const long = (unit: string) => unit.repeat(LONG / unit.length);

describe("takes time in proportion to its length:", () => {
  test.each(["\n", " \n", "{\n", "\t"])("a head of %j", (unit) => {
    expect(rewriterFor(long(unit), undefined)).toBeUndefined();
    expect(detectFormat(long(unit)).format.id).toBe("text");
  });

  test.each([
    ["tallow-crash", `[2026-03-01T12:00:00.000Z] CRASH\nMessage: a${long("\n")}b\nStack:\nc${long("\n")}d\n`],
    ["tallow-crash", `[2026-03-01T12:00:00.000Z] CRASH${long("] ")}\nno message\n`],
    ["avocado-server", `Planner generated an unsupported prop; stripped before apply { ${long("a")} }\n`],
    ["logfmt", `${"msg=a ".repeat(200_000)}${"x=1 ".repeat(200_000)}\n`],
  ])("a record of %s (%#)", async (format, text) => {
    const log = await open(fileWith(text), { format });
    await findingsOf(log);
    expect(log.rows()).toMatchObject([{ isUnparsed: false }]);
  });

  test.each(["mysql", '"token",\\', '["Cookie","', "\\u001b[", "\\u003d", '"--token",  '])("masking %j", (unit) => {
    expect(maskText(long(unit))).not.toBe("");
  });
});

test("Markdown that would stall its parser is shown as written, and a long answer is not", () => {
  for (const unit of ["> ", "1. ", "+ ", "> 1. ", "a* ", "a_ ", "[^a]", "a]", "**a*", "- a\n\n"])
    expect(isTooIntricate(unit.repeat(10_000)), unit).toBe(true);
  const section = `## Step\n\n- **Do** [this](a) in \`a_b\`\n  1. first\n\n| a |\n|${"-".repeat(80)}|\n\n`;
  expect(isTooIntricate(`${section.repeat(300)}\`\`\`js\n${"a[i] = b[i] * 2;\n".repeat(900)}\`\`\`\n`)).toBe(false);
});

test("a key too long to type is not offered as a field", async () => {
  const log = await open(fileWith(`{"msg":"a","${long("a.")}":1}\n`), { format: "jsonl" });
  const paths = (await log.session.timelines.vocabulary(log.id)).fields.map(({ path }) => path);
  expect(paths).toContain("msg");
  expect(paths.join("").length).toBeLessThan(100);
});

test("a stored column that is nested past the limit is damaged, and the rest is read", async () => {
  const app = chattyDatabase();
  app.save("deep", [user("Hello")], "[".repeat(50_000) + "]".repeat(50_000));
  const summaries = (await open(app.path)).summaries().join("\n");
  expect(summaries).toContain("Hello");
  expect(summaries).toContain("nested deeper than the limit");
  app.database.close();
});

test.each(["1e999", "-1e300", '{"toString":1}'])("%s for every number leaves a valid OTLP export", async (value) => {
  const log = await open(fileWith(textOf("avocado/chat-telemetry.ndjson").replace(/(?<=(?:Ms|Tokens)":)\d+/g, value)));
  const times = (await exported(log, "otlp")).text.match(/(?<=UnixNano":\s*")[^"]*/g);
  expect(times.filter((time) => BigInt.asUintN(64, BigInt(time)) !== BigInt(time))).toEqual([]);
});

describe("any query", () => {
  const name = fc.constantFrom(
    ..."level kind tool status since until duration line conversation session request has rustlog target".split(" "),
    ...["__proto__", "constructor", "data.toString", ".", "a..b", "*", "data.*", "cat", ""],
  );
  const value = fc.constantFrom(
    ...'error 5m -1 1e999 0x10 9999999999999999999d 2026-02-30 99:99 * ** a* "" "\\\\" /(/ /a/ /a/x // = , a=, =trace'.split(
      " ",
    ),
    ...["__proto__", "constructor", "toString", "\ud800", "İ", "\0", "", '"a b"', '"a[{b}]=c"', "(a OR b)"],
  );
  const term = fc.tuple(name, fc.constantFrom(":", ":", ">", "<=", "="), value).map((parts) => parts.join(""));
  const query = fc
    .array(fc.oneof(term, term, term, value, fc.constantFrom("OR", "NOT", "-", "(", ")")), {
      minLength: 1,
      maxLength: 3,
    })
    .map((parts) => parts.join(" "));

  test.each([
    "tallow/faults.log",
    "chatty/logs/desktop-faults.log",
    "generic/pino.jsonl",
    "chatty/db/conversations.db",
  ])("is completed, and on %s either refused or answered with the rows that its opposite leaves", async (sample) => {
    const log = await open(sample.endsWith(".db") ? copyOf(sample) : fixture(sample));
    const { fields } = await log.session.timelines.vocabulary(log.id);
    await fc.assert(
      fc.asyncProperty(query, fc.nat(), async (text, caret) => {
        for (const completion of completionsAt(text, caret % (text.length + 1), fields))
          expect(completion.caret).toBeLessThanOrEqual(completion.text.length);
        if (mistakeIn(text) || mistakeIn(`-(${text} )`)) return;
        const [matching, others] = [await log.lines(text), await log.lines(`-(${text} )`)];
        expect(matching.length + others.length).toBe(log.source.status.events);
      }),
      { seed: 9, numRuns: 300 * Number(process.env.TURNSCOPE_FUZZ ?? 1) },
    );
  });
});
