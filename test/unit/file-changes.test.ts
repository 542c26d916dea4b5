import {
  appendFileSync,
  chmodSync,
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { turnscope } from "../support/cli.ts";
import { chattyDatabase, user } from "../support/database.ts";
import { fileWith, following, open } from "../support/engine.ts";
import { note, tallow } from "../support/logs.ts";
import { scratchFolder } from "../support/scratch.ts";

type Opened = Awaited<ReturnType<typeof open>>;

/** For what takes more than one look. */
const eventually = <Value>(log: Opened, read: () => Value) => expect.poll(() => log.source.refresh().then(read));

function writeAt(path: string, position: number, text: string) {
  const fd = openSync(path, "r+");
  writeSync(fd, text, position);
  closeSync(fd);
}

function pack(path: string, extension = "gz") {
  writeFileSync(`${path}.${extension}`, (extension === "gz" ? gzipSync : zstdCompressSync)(readFileSync(path)));
  rmSync(path);
}

function shiftRotated(path: string) {
  for (let number = 9; number > 0; number--)
    for (const ending of ["", ".gz", ".zst"])
      if (existsSync(`${path}.${number}${ending}`))
        renameSync(`${path}.${number}${ending}`, `${path}.${number + 1}${ending}`);
}

const create = (path: string) => {
  renameSync(path, `${path}.1`);
  writeFileSync(path, "");
};
const copyTruncate = (path: string) => {
  copyFileSync(path, `${path}.1`);
  truncateSync(path);
};

describe.each<[string, (path: string) => unknown]>([
  ["create", create],
  ["create and compress", (path) => [create(path), pack(`${path}.1`)]],
  ["create and compress with zstd", (path) => [create(path), pack(`${path}.1`, "zst")]],
  ["delaycompress", (path) => [existsSync(`${path}.2`) && pack(`${path}.2`), create(path)]],
  ["copytruncate", copyTruncate],
  ["copytruncate and compress", (path) => [copyTruncate(path), pack(`${path}.1`)]],
])("rotation by %s", (_how, rotate) => {
  test.each([
    [1, "file"],
    [3, "file"],
    [3, "folder"],
  ])("%i times between two looks at the %s keeps every line once, in order", async (times, opened) => {
    const written = ["first"];
    const path = fileWith(note("first"));
    const log = await open(opened === "file" ? path : dirname(path));
    const write = () => appendFileSync(path, note(written[written.push(`line ${written.length}`) - 1]));
    for (let look = 0; look < 3; look++) {
      for (let turn = 0; turn < times; turn++) {
        write();
        shiftRotated(path);
        rotate(path);
      }
      write();
      await log.source.refresh();
      expect(log.summaries()).toEqual(written);
    }
    expect(log.source.status.notice.text).toContain("rotated");
  });
});

test("a link that is pointed at a new file, and back, gives each line once", async () => {
  const [first, second] = [fileWith(note("one")), fileWith(note("two"))];
  const link = join(scratchFolder(), "current");
  symlinkSync(first, link);
  const log = await open(link);
  for (const target of [second, first]) {
    rmSync(link);
    symlinkSync(target, link);
    await log.source.refresh();
    expect(log.summaries()).toEqual(["one", "two"]);
  }
});

test.runIf(process.platform === "linux")("many rotations keep a bounded number of files open", async () => {
  const log = await following(note("0"));
  const openHere = () =>
    readdirSync("/proc/self/fd").filter(
      (fd) => existsSync(`/proc/self/fd/${fd}`) && readlinkSync(`/proc/self/fd/${fd}`).startsWith(log.path),
    );
  for (let turn = 1; turn <= 200; turn++) {
    await log.after(() => renameSync(log.path, `${log.path}.1`));
    await log.append(note(`${turn}`));
  }
  const shown = log.summaries();
  expect(shown).toEqual(shown.map((_, at) => `${201 - shown.length + at}`));
  expect(openHere()).toHaveLength(shown.length);
  expect(shown.length).toSatisfy((count) => count > 32 && count <= 66);
  await log.close();
  expect(openHere()).toEqual([]);
});

describe("rotated siblings", () => {
  const turn = (turnIndex: number) => tallow("turn/start", { turnIndex }, 1e12 + turnIndex);

  test.each([
    [["app.log.10.gz", "app.log.2.gz", "app.log.1"]],
    [["app.log.1", "app.log.2", "app.log.3"]],
    [["app.log-20260101.gz", "app.log-20260102", "app.log-20260103"]],
    [["app-2026-01-01T03-04-05.000.log.gz", "app-2026-01-02T03-04-05.000.log", "app.1.log"]],
  ])("%j are read before the named file, though it is empty", (names) => {
    const path = fileWith("");
    for (const [at, name] of [...names, "app.logger", "other.log.1"].entries())
      writeFileSync(join(dirname(path), name), name.endsWith(".gz") ? gzipSync(turn(at)) : turn(at));
    const events = turnscope(["query", path, "--rotated", "--json"]).objects();
    expect(events.map(({ file, summary }) => [file, summary])).toEqual(names.map((name, at) => [name, `Turn ${at}`]));
  });

  test.each([
    ["empty", "app.log.1", "app.log", true],
    ["named by the day", "app.log.2026-01-01", "app.log.2026-01-02", false],
  ])("in a folder lead on to a live file that is %s", async (_how, older, newer, isThere) => {
    const folder = dirname(fileWith(turn(0), older));
    if (isThere) writeFileSync(join(folder, newer), "");
    const log = await open(folder);
    writeFileSync(join(folder, newer), turn(1));
    await log.source.refresh();
    pack(join(folder, older));
    await log.source.refresh();
    expect(log.summaries()).toEqual(["Turn 0", "Turn 1"]);
  });
});

describe("a file system", () => {
  test("deletes the folder, which is then made again, perhaps with the same inodes", async () => {
    const log = await following(note("one"));
    expect(await log.after(() => rmSync(dirname(log.path), { recursive: true }))).toEqual(["one"]);
    expect(log.source.status.notice.text).toContain("deleted");
    mkdirSync(dirname(log.path));
    expect(await log.append(note("two"))).toEqual(["two"]);
  });

  test.skipIf(process.platform === "win32")("takes permission away and gives it back", async () => {
    // Nothing is refused to root.
    const uid = process.geteuid();
    process.seteuid(uid || 65_534);
    const folder = mkdtempSync(join(tmpdir(), "turnscope-test-"));
    onTestFinished(() => {
      process.seteuid(uid);
      rmSync(folder, { recursive: true });
    });
    const path = join(folder, "app.log");
    writeFileSync(path, note("one"));
    const log = await open(path);
    renameSync(path, `${path}.1`);
    writeFileSync(path, note("two"));
    for (const closed of [folder, path]) {
      chmodSync(closed, 0);
      await log.source.refresh();
      chmodSync(closed, 0o700);
      expect(log.source.status).toMatchObject({
        phase: "ready",
        events: 1,
        trouble: expect.stringContaining("permission denied"),
      });
    }
    await log.source.refresh();
    expect([log.summaries(), log.source.status.trouble]).toEqual([["one", "two"], null]);
  });

  test("holds room that the writer reserved as zeros, and fills in place", async () => {
    const log = await following("");
    expect(await log.after(() => truncateSync(log.path, 300e6))).toEqual([]);
    expect(await log.after(() => writeAt(log.path, 0, note("one")))).toEqual(["one"]);
    expect(await log.after(() => writeAt(log.path, note("one").length, note("two")))).toEqual(["one", "two"]);
    expect(await log.after(() => truncateSync(log.path, note("one").length * 2))).toEqual(["one", "two"]);
    expect(log.source.status.notice).toBeNull();
  });

  test.each([28_000, 300e6, 2 ** 32 - 5])(
    "leaves %i zeros when a writer keeps its place after truncation",
    async (place) => {
      const log = await following(note("old"));
      truncateSync(log.path);
      expect(await log.after(() => writeAt(log.path, place, note("new")))).toEqual(["new"]);
      expect(await log.append(note("newer"))).toEqual(["new", "newer"]);
    },
  );

  test("gives a rewrite of the same length the same time", async () => {
    const log = await following("");
    for (const text of ["one", "two"])
      expect(await log.after(() => [writeFileSync(log.path, note(text)), utimesSync(log.path, 1e9, 1e9)])).toEqual([
        text,
      ]);
  });
});

describe("an editor", () => {
  test.each([
    ["renames a new file over it", (path: string) => renameSync(fileWith(note("1") + note("two")), path)],
    ["keeps a backup", (path: string) => [renameSync(path, `${path}~`), writeFileSync(path, note("1") + note("two"))]],
  ])("that %s replaces the file, and repeats nothing", async (_how, save) => {
    const log = await following(note("one"));
    expect(await log.after(() => save(log.path))).toEqual(["1", "two"]);
  });

  test.each([
    ["keeps its length", false],
    ["also appends", true],
  ])("changes the middle of a large file, and %s", async (_how, appends) => {
    const line = `{"level":"debug","msg":"${"x".repeat(973)}"}\n`;
    const path = fileWith(line.repeat(appends ? 3000 : 20_000));
    utimesSync(path, 1e9, 1e9);
    const log = await open(path);
    await log.source.refresh();
    writeAt(path, line.length * (appends ? 2000 : 15_000), '{"level":"error"');
    if (appends) appendFileSync(path, line);
    await eventually(log, () => log.totals().levels.error).toBe(1);
  });
});

describe("a database", () => {
  function saved(journal: string, ...texts: string[]) {
    const app = chattyDatabase();
    app.database.pragma(`journal_mode = ${journal}`);
    for (const [at, text] of texts.entries()) app.save(`c${at}`, [user(text)]);
    onTestFinished(() => void app.database.close());
    return app;
  }

  test.each(["WAL", "DELETE"])("in %s mode is followed through VACUUM and migrations", async (journal) => {
    const app = saved(journal, "one", "two", "six");
    const log = await open(app.path);
    app.database.exec("DELETE FROM conversations WHERE id = 'c0'; VACUUM");
    await eventually(log, log.summaries).toEqual(["two", "six"]);
    app.database.exec("ALTER TABLE conversations ADD COLUMN more TEXT; ALTER TABLE conversations RENAME TO old");
    await eventually(log, () => log.source.status.error).toContain("is not Chatty's");
    app.database.exec("CREATE TABLE conversations AS SELECT * FROM old ORDER BY id DESC; DROP TABLE old");
    await eventually(log, () => log.source.store && log.summaries()).toEqual(["six", "two"]);
  });

  test.each([
    ["renamed", renameSync],
    ["copied", copyFileSync],
  ])("gives way to another that is %s over it, and then to a log", async (_how, replace) => {
    const [first, second] = [saved("DELETE", "one"), saved("DELETE", "two")];
    const log = await open(first.path);
    replace(second.path, first.path);
    await eventually(log, log.summaries).toEqual(["two"]);
    replace(fileWith(note("a line")), first.path);
    await eventually(log, () => log.source.store && log.summaries()).toEqual(["a line"]);
  });

  test("says that it is damaged, and is read again once it is restored", async () => {
    const { path } = saved("DELETE", "one");
    const sound = readFileSync(path);
    const log = await open(path);
    writeFileSync(path, Buffer.from(sound).fill(0xff, 4096));
    await eventually(log, () => log.source.status.error).toBe("the database is damaged");
    writeFileSync(path, sound);
    await eventually(log, log.summaries).toEqual(["one"]);
  });

  test("shows what its main file holds when the -wal is deleted, and makes no new one", async () => {
    const app = saved("WAL", "one");
    app.database.pragma("wal_checkpoint(TRUNCATE)");
    app.save("later", [user("two")]);
    const log = await open(app.path);
    expect(log.summaries()).toEqual(["one", "two"]);
    rmSync(`${app.path}-wal`);
    await eventually(log, log.summaries).toEqual(["one"]);
    expect(existsSync(`${app.path}-wal`)).toBe(false);
  });
});
