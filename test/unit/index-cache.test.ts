import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as fc from "fast-check";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { DamagedEntry, OpenEntry, writeEntry } from "../../electron/engine/cache/entry.ts";
import { IndexCache } from "../../electron/engine/cache/index-cache.ts";
import { Indexer } from "../../electron/engine/sources/indexer.ts";
import { InputError } from "../../shared/model/limits.ts";
import { turnscope } from "../support/cli.ts";
import { engine, fileWith, open, textOf } from "../support/engine.ts";
import { chatty, tallow, tallowSession } from "../support/logs.ts";
import { isolatedEnv, scratchFolder } from "../support/scratch.ts";

let folder: string;
const entries = () => readdirSync(folder).map((name) => join(folder, name));
const filesOf = (entry: string) => readdirSync(entry).map((name) => join(entry, name));
const stored = (name: string) => join(entries()[0], name);

function useCache(options = {}) {
  folder = join(scratchFolder(), "indexes");
  engine.scanning.cache = new IndexCache({ folder, minFileBytes: 1000, ...options });
}
beforeEach(() => useCache());

/** All that a source gives, and whether it came from the cache. */
async function read(path: string, options = {}) {
  const load = vi.spyOn(engine.scanning.cache, "load");
  const log = await open(path, { chunkBytes: 500, ...options });
  const answers = log.everything();
  await engine.scanning.cache.finishWriting();
  await log.close();
  return { answers, isCached: (await load.mock.results.at(-1)?.value) !== undefined };
}

async function uncached(path: string) {
  return (await read(fileWith(readFileSync(path)))).answers;
}

function overwrite(path: string, position: number, text: string) {
  const fd = openSync(path, "r+");
  writeSync(fd, text, position);
  closeSync(fd);
}

describe.each([
  "tallow/interleaved.log",
  "chatty/logs/desktop-faults.log",
  "avocado/dev-pnpm.log",
  "codex/parent.jsonl",
  "generic/pino.jsonl",
])("%s", (name) => {
  test.each([false, true])("gives the same from the cache, and after it has grown (lazy: %s)", async (isLazy) => {
    useCache({ isLazy });
    const bytes = Buffer.from(textOf(name));
    const cut = Math.floor(bytes.length * 0.7);
    const path = fileWith(bytes.subarray(0, cut));
    // A file that has only just changed is never taken on trust.
    await setTimeout(30);
    const first = await read(path);
    expect([first.isCached, await read(path)]).toEqual([false, { answers: first.answers, isCached: true }]);
    appendFileSync(path, bytes.subarray(cut));
    expect(await read(path)).toEqual({ answers: await uncached(path), isCached: true });
  });

  test("is followed on from the cache, wherever its last record was cut", async () => {
    const bytes = Buffer.from(textOf(name));
    const whole = await uncached(fileWith(bytes));
    const cuts = await fc.sample(fc.integer({ min: bytes.length >> 1, max: bytes.length - 1 }), {
      seed: 7,
      numRuns: 3,
    });
    for (const cut of cuts.flatMap((at) => [at, bytes.indexOf("\n", at)])) {
      const path = fileWith(bytes.subarray(0, cut));
      await setTimeout(30);
      await read(path);
      const log = await open(path);
      appendFileSync(path, bytes.subarray(cut));
      await log.source.refresh();
      expect(log.everything()).toEqual(whole);
      await log.close();
    }
  });
});

test("a log whose last record may gain lines opens without its columns", async () => {
  useCache({ isLazy: true });
  const path = fileWith(textOf("chatty/logs/desktop-faults.log") + chatty("INFO", "chatty", "Done"));
  await setTimeout(30);
  await read(path);
  const column = vi.spyOn(OpenEntry.prototype, "column");
  const log = await open(path);
  expect(column).not.toHaveBeenCalled();
  expect(log.everything()).toEqual(await uncached(path));
  expect(column).toHaveBeenCalled();
});

test("a last record that cannot be read fails the source, as it does without a cache", async () => {
  vi.spyOn(Indexer.prototype, "draft").mockImplementationOnce(() => {
    throw new InputError("one line too many");
  });
  await expect(open(fileWith(textOf("tallow/healthy.log")))).rejects.toThrow("one line too many");
});

describe("is not trusted", () => {
  const LOG = textOf("tallow/healthy.log").repeat(30);
  const middle = Buffer.from(LOG).indexOf('"ok":true', LOG.length / 2);

  test.each<[string, (path: string) => void]>([
    [
      "after an edit that keeps the length and the time",
      (path) => {
        const { atime, mtime } = statSync(path);
        overwrite(path, middle, '"ok":null');
        utimesSync(path, atime, mtime);
      },
    ],
    [
      "after an edit and an append",
      (path) => {
        overwrite(path, middle, '"ok":null');
        appendFileSync(path, tallow("agent/end", {}));
      },
    ],
    ["after the file was cut", (path) => writeFileSync(path, LOG.slice(0, -2000))],
    ...["header", "column-0"].flatMap((name): [string, () => void][] => [
      [`when its ${name} is damaged`, () => overwrite(stored(name), 8, "damage")],
      [`when its ${name} is empty`, () => writeFileSync(stored(name), "")],
      [`when its ${name} is gone`, () => rmSync(stored(name))],
    ]),
    ["when it is gone", () => rmSync(folder, { recursive: true })],
  ])("%s", async (_when, change) => {
    const path = fileWith(LOG);
    await read(path, { chunkBytes: 20_000 });
    change(path);
    expect(await read(path, { chunkBytes: 20_000 })).toEqual({ answers: await uncached(path), isCached: false });
  });

  test("whichever of its files is damaged", async () => {
    const path = fileWith(textOf("tallow/healthy.log"));
    const { answers } = await read(path);
    for (const name of readdirSync(entries()[0])) {
      overwrite(stored(name), 0, "damage");
      expect([name, await read(path)]).toEqual([name, { answers, isCached: false }]);
    }
  });

  test.each([{ format: "jsonl" }, { zone: "+02:00" }])("for a reading with %o", async (options) => {
    const path = fileWith(textOf("tallow/healthy.log"));
    await read(path);
    expect((await read(path, options)).isCached).toBe(false);
  });
});

test("a column that repeats itself is packed, comes back whole, and is checked", async () => {
  const entry = join(scratchFolder(), "entry");
  const columns = [(at) => at % 3, (at) => Math.imul(at, 0x9e3779b1), () => 0].map((value) =>
    Uint32Array.from({ length: 200_000 }, (_, at) => value(at)),
  );
  await writeEntry(entry, "facts", columns);
  const [packed, plain] = ["column-0", "column-1"].map((name) => join(entry, name));
  expect([statSync(packed).size < 8000, statSync(plain).size, filesOf(entry).length]).toEqual([true, 800_000, 3]);
  const [whole, damaged] = [new OpenEntry(entry), new OpenEntry(entry)];
  for (const [at, column] of columns.entries())
    expect(Buffer.compare(Buffer.from(whole.column(at, column, 0).buffer), Buffer.from(column.buffer))).toBe(0);
  overwrite(packed, 20, "damage");
  expect(() => damaged.column(0, columns[0], 0)).toThrow(DamagedEntry);
  whole.close();
  damaged.close();
});

test("it is private, and holds no prompt and no secret", async () => {
  await read(fileWith(tallowSession("plain", "My password is swordfish").repeat(5)));
  await read(fileWith(tallowSession(`ghp_${"a1B2".repeat(9)}`, "Hello").repeat(5)));
  expect(entries()).toHaveLength(1);
  const files = filesOf(entries()[0]);
  expect(files.map((path) => readFileSync(path, "latin1")).join()).not.toContain("swordfish");
  const modes = [folder, ...entries(), ...files].map((path) => statSync(path).mode & 0o777);
  if (process.platform !== "win32") expect(modes).toEqual([0o700, 0o700, ...files.map(() => 0o600)]);
});

test("what was used longest ago makes room", async () => {
  const paths = [1, 2, 3].map(() => fileWith(textOf("tallow/healthy.log")));
  await read(paths[0]);
  useCache({ maxBytes: filesOf(entries()[0]).reduce((sum, path) => sum + statSync(path).size, 0) * 2.5 });
  mkdirSync(folder);
  writeFileSync(join(folder, "ab.entry.tar"), "Not ours, and no reason to stop.");
  for (const at of [0, 1, 0, 2]) {
    await read(paths[at]);
    await setTimeout(30);
  }
  expect(entries()).toHaveLength(3);
  expect([(await read(paths[0])).isCached, (await read(paths[1])).isCached]).toEqual([true, false]);
});

test.each([
  ["tallow/faults.log", ""],
  ["chatty/logs/desktop-faults.log", chatty("INFO", "chatty", "Done")],
])("a command keeps only a large file's index, and answers alike from it, even when it is damaged: %s", (name, end) => {
  const env = isolatedEnv();
  folder = join(env.TURNSCOPE_HOME, "indexes");
  const tools = (path: string) => turnscope(["tools", path, "--json"], undefined, env);
  const path = fileWith(textOf(name).repeat(70e6 / textOf(name).length) + end);
  tools(fileWith(textOf(name)));
  const first = tools(path).json();
  expect([entries().length, tools(path).json()]).toEqual([1, first]);
  for (const file of filesOf(entries()[0]).filter((name) => !name.endsWith("header")))
    writeFileSync(file, readFileSync(file).fill(7));
  expect(tools(path)).toMatchObject({ status: 0, stderr: "", stdout: `${JSON.stringify(first)}\n` });
});
