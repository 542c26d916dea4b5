import { appendFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatById } from "../../shared/formats/index.ts";
import { printJson } from "../../shared/model/json.ts";
import { withoutEscapes } from "../../shared/scan/clean.ts";
import { Slice } from "../../shared/scan/slice.ts";
import { fileWith, open } from "../support/engine.ts";
import { findingsOf } from "../support/findings.ts";
import { mutated, random } from "../support/mutate.ts";
import { rewritten, SAMPLES, sampleText } from "../support/samples.ts";
import { scan } from "../support/scan.ts";
import { askEverything } from "../support/ways-out.ts";

/** `TURNSCOPE_FUZZ=50` makes fifty times as many cases, and other ones. */
const EFFORT = Number(process.env.TURNSCOPE_FUZZ ?? 1);

const seeds = fc.noShrink(fc.noBias(fc.nat()));
const holds = (runs: number, check: (pick: ReturnType<typeof random>) => Promise<void> | void) =>
  fc.assert(
    fc.asyncProperty(seeds, async (seed) => check(random(seed))),
    { seed: EFFORT, numRuns: runs * EFFORT },
  );

describe.each(SAMPLES)("logs made as %s from %s", { timeout: 90_000 * EFFORT }, (format, name, lines = 150) => {
  test("can be asked everything", () =>
    holds(2, async (pick) => {
      const log = await open(
        rewritten(name, lines, (text) => mutated(text, pick)),
        { format },
      );
      const { answers, exported } = await askEverything(log.session, log.id);
      // A key such as "constructor" must not be looked up in an object of ours.
      expect(printJson([answers, exported])).not.toMatch(/\[native code\]|\[object Object\]/);
      expect(() => structuredClone(answers)).not.toThrow();
      await log.close();
    }));

  const { storage, fields, grammars, payloadKey } = formatById(format);
  if (storage !== "log") return;
  const generated = (pick) => mutated(sampleText(name, lines), pick);

  test("give the events and findings of one read, in any chunks and on any schedule of appends", () =>
    holds(3, async (pick) => {
      const bytes = Buffer.from(generated(pick));
      const allOf = async (log) => {
        const all = { ...log.everything(), findings: (await findingsOf(log)).map(({ evidence, ...rest }) => rest) };
        await log.close();
        return all;
      };
      const whole = await allOf(await open(fileWith(bytes), { format }));
      expect(await allOf(await open(fileWith(bytes), { format, chunkBytes: 40 + pick(3000) }))).toEqual(whole);
      const path = fileWith("");
      const log = await open(path, { format });
      for (let at = 0; at < bytes.length; await log.source.refresh()) {
        const end = at + 1 + pick(pick(2) ? 60 : bytes.length / 6);
        appendFileSync(path, bytes.subarray(at, end));
        at = end;
      }
      expect(await allOf(log)).toEqual(whole);
    }));

  test("scan the same with learned shapes as without", () => {
    const unlearning = grammars.map((grammar) => ({
      ...grammar,
      read(record) {
        const reading = grammar.read(record);
        return reading && { ...reading, isTypical: false };
      },
    }));
    const whole = sampleText(name, lines).split("\n");
    return holds(15, (pick) => {
      // Each line is followed by variants of itself, so that they meet the shape that was learned from it.
      const text = Array.from({ length: 10 }, () => whole[pick(whole.length)])
        .map((line) => `${line}\n${mutated(`${line}\n`.repeat(12), pick)}`)
        .join("\n");
      expect(scan(text, fields, grammars)).toEqual(scan(text, fields, unlearning));
    });
  });

  test("scan to the values that parsing gives", () =>
    holds(10, (pick) => {
      const records = generated(pick)
        .split("\n")
        .filter((line) => !line.startsWith(" "));
      for (const line of records.slice(0, 60)) {
        const [scanned] = scan(line, fields, grammars);
        const text = withoutEscapes(line);
        const grammar = scanned && grammars.find((own) => own.read(Slice.of(text)));
        // Plain text keeps its line whole.
        if (!grammar || format === "text") continue;
        const parsed = grammar.parse(text, line);
        for (const { type, paths } of fields.filter((own) => own.paths.length === 1)) {
          const value = paths[0]
            .replace(/^fields\./, "")
            .split(".")
            .reduce((within, key) => within?.[key], parsed);
          const isComparable =
            { symbol: "string", tag: "string", number: "number", flag: "boolean" }[type] === typeof value;
          // Very long names are cut.
          if (!isComparable || value === "" || value.length > 1000) continue;
          // A fold takes a value out of Rust's quotes and `Some` itself.
          const found = scanned[paths[0]];
          expect(found?.replace?.(/^(?:Some\()?"(.*)"\)?$/s, "$1") ?? found, `${paths[0]} in ${line}`).toBe(
            type === "flag" ? Number(value) : value,
          );
        }
      }
    }));

  test("are searched to the rows of a naive scan", () =>
    holds(2, async (pick) => {
      const log = await open(fileWith(generated(pick)), { format });
      const { store } = log.reader();
      const events = log.rows().map(({ line }, row) => ({
        line,
        text: stripVTControlCharacters(store.raw(row)).toLowerCase(),
        fields: store.fields(row),
      }));
      const expectRows = async (query: string, isMatch) =>
        expect(await log.lines(query), query).toEqual(events.filter(isMatch).map(({ line }) => line));
      for (let round = 0; round < 12 && events.length > 0; round++) {
        const { text, fields: own } = events[pick(events.length)];
        const words = text.match(/[a-z]{4,} ?[a-z]*/g) ?? ["none"];
        const word = words[pick(words.length)];
        await expectRows(`"${word.toUpperCase()}"`, (event) => event.text.includes(word));
        const pairs = Object.entries(own).filter(
          ([key, value]) => /^\w+$/.test(key) && /^"[A-Z_a-z]\w*"$/.test(printJson(value) ?? ""),
        );
        if (pairs.length === 0) continue;
        const [key, value] = pairs[pick(pairs.length)];
        await expectRows(`.${key}:"${value}"`, (event) =>
          [event.fields[key] === undefined ? event.fields[payloadKey]?.[key] : event.fields[key]]
            .flat()
            .some((item) => printJson(item)?.replaceAll('"', "").toLowerCase() === value.toLowerCase()),
        );
      }
      await log.close();
    }));
});
