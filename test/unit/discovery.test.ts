import { appendFileSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { Listing } from "../../electron/engine/discovery/listing.ts";
import { Walker } from "../../electron/engine/discovery/walker.ts";
import { FORMATS } from "../../shared/formats/index.ts";
import { shortNameOf } from "../../shared/model/address.ts";
import { scratchFolder } from "../support/scratch.ts";
import { HOUR_MS, plant } from "../support/transcripts.ts";

function placesOn(platform: string, home: string, environment = {}, files = {}, workingFolder = home) {
  const machine = { platform, home, workingFolder, environment, read: (path: string) => files[path] ?? "" };
  return FORMATS.flatMap((format) => format.places?.(machine) ?? []);
}

const pathsOn = (...machine: Parameters<typeof placesOn>) =>
  placesOn(...machine).map((place) => `${place.app}: ${place.file ?? place.folder}`);

describe("places", () => {
  const everywhere = [
    "Avocado: ~/.data/chat-telemetry.ndjson",
    "Avocado: ~/.run/devctl/dev.log",
    "Claude Code: ~/.claude/projects",
    "Claude Code: ~/.config/claude/projects",
    "Codex: ~/.codex/sessions",
    "Codex: ~/.codex/archived_sessions",
    "pi: ~/.pi/agent/sessions",
    "tallow: ~/.tallow/debug.log",
    "tallow: ~/.tallow/crash.log",
    "tallow: ~/.tallow/sessions",
  ];

  test.each([
    ["linux", "/home/u", [".config", ".local/share"]],
    ["darwin", "/Users/u", ["Library/Application Support"]],
    ["win32", "C:\\Users\\u", ["AppData/Roaming"]],
  ])("the defaults on %s", (platform, home, chatty) => {
    const expected = [
      ...everywhere,
      ...chatty.flatMap((folder) => [
        `Chatty: ~/${folder}/chatty/conversations.db`,
        `Chatty: ~/${folder}/chatty/exports`,
      ]),
      `Chatty: ~/${chatty.at(-1)}/chatty/chatty-tui.log`,
    ].map((path) => path.replaceAll("/", platform === "win32" ? "\\" : "/").replace("~", home));
    expect(pathsOn(platform, home).sort()).toEqual(expected.sort());
  });

  test.each([
    ["linux", "XDG_CONFIG_HOME", "/x", "Chatty: /x/chatty/conversations.db"],
    ["linux", "XDG_DATA_HOME", "/x/", "Chatty: /x/chatty/chatty-tui.log"],
    ["win32", "APPDATA", "D:\\x", "Chatty: D:\\x\\chatty\\conversations.db"],
    ["linux", "CHAT_TELEMETRY_FILE", "/x/t.ndjson", "Avocado: /x/t.ndjson"],
    ["darwin", "CLAUDE_CONFIG_DIR", "~/x", "Claude Code: /h/x/projects"],
    ["win32", "CODEX_HOME", "D:\\x", "Codex: D:\\x\\sessions"],
    ["linux", "PI_CODING_AGENT_DIR", "/x", "pi: /x/sessions"],
    ["linux", "PI_CODING_AGENT_DIR", "/x", "tallow: /x/debug.log"],
    ["linux", "PI_CODING_AGENT_SESSION_DIR", "/x", "pi: /x"],
    ["linux", "TALLOW_HOME", "/x", "tallow: /x/sessions"],
    ["linux", "TALLOW_CODING_AGENT_DIR", "/x", "tallow: /x/debug.log"],
  ])("on %s, %s=%s gives %s, and counts as unset when empty", (platform, variable, value, expected) => {
    expect(pathsOn(platform, "/h", { [variable]: value })).toContain(expected);
    expect(pathsOn(platform, "/h", { [variable]: "" })).toEqual(pathsOn(platform, "/h"));
  });

  test("macOS takes no notice of XDG", () => {
    expect(pathsOn("darwin", "/h", { XDG_CONFIG_HOME: "/x" })).toEqual(pathsOn("darwin", "/h"));
  });

  test("tallow has a home for each line of its work folders", () => {
    const logs = (paths: string[]) => paths.filter((path) => path.endsWith("debug.log"));
    const unix = { "/h/.config/tallow-work-dirs": "# /a:/no\n  # /b:/no\n\nstray\n/code/a:/homes/a\n/code/b: ~/b \n" };
    expect(logs(pathsOn("linux", "/h", {}, unix))).toEqual(
      ["/homes/a", "/h/b", "/h/.tallow"].map((home) => `tallow: ${home}/debug.log`),
    );
    const windows = { "C:\\h\\.config\\tallow-work-dirs": "C:\\code:D:\\homes\\a\r\n" };
    expect(logs(pathsOn("win32", "C:\\h", {}, windows))[0]).toBe("tallow: D:\\homes\\a\\debug.log");
  });

  test("Avocado's files are found from where its server runs", () => {
    expect(pathsOn("linux", "/h", {}, {}, "/app/apps/orchestrator")).toContain(
      "Avocado: /app/.data/chat-telemetry.ndjson",
    );
  });
});

describe("listing", () => {
  function listingOf(home: string, environment = {}) {
    const walker = new Walker();
    const read: string[] = [];
    const listing = new Listing({
      candidates: () => walker.walk(placesOn("linux", home, environment)),
      async headOf(path) {
        read.push(path);
        return { app: "", isConfident: true, title: null, project: null };
      },
    });
    async function rows(filter = "", start = 0, count = 100) {
      await listing.refresh();
      let page = await listing.page(filter, start, count);
      while (!page.isComplete) page = await listing.page(filter, start, count);
      return page.items;
    }
    return { rows, read, paths: async () => (await rows()).map(({ path }) => relative(home, path)) };
  }

  test("has transcripts, newest first and once each, and nothing else that lies among them", async () => {
    const home = scratchFolder();
    const wanted = [
      ".codex/sessions/2026/03/01/rollout-2026-03-01T10-00-00-a.jsonl",
      ".claude/projects/-code/a.jsonl",
      ".tallow/sessions/early.jsonl",
      ".codex/archived_sessions/rollout-b.jsonl",
      ".pi/agent/sessions/--code--/2026_a.jsonl",
      ".config/chatty/conversations.db",
      ".tallow/debug.log",
    ];
    const others = [
      ".claude/history.jsonl",
      ".claude/projects/-code/agent-1.jsonl",
      ".claude/projects/-code/a/subagents/agent-2.jsonl",
      ".claude/projects/-code/a/subagents/workflows/w/journal.jsonl",
      ".claude/projects/-code/notes.md",
      ".codex/history.jsonl",
      ".codex/sessions/session_index.jsonl",
    ];
    for (const [at, path] of [...wanted, ...others].entries()) plant(join(home, path), "{}\n", (at + 1) * HOUR_MS);
    symlinkSync(join(home, ".claude"), join(home, ".config/claude"));
    symlinkSync(join(home, "gone"), join(home, ".claude/projects/-code/dangling.jsonl"));
    expect(await listingOf(home, { CODEX_HOME: join(home, ".codex") }).paths()).toEqual(wanted);
  });

  test("notices files that come, grow and go, and a database's side file", async () => {
    const home = scratchFolder();
    const { rows } = listingOf(home);
    const live = async () => (await rows()).map(({ name, isLive }) => `${name} ${isLive}`);
    expect(await live()).toEqual([]);
    const old = plant(join(home, ".claude/projects/-code/old.jsonl"), "{}\n", 99 * HOUR_MS);
    const database = plant(join(home, ".config/chatty/conversations.db"), "", HOUR_MS);
    expect(await live()).toEqual(["conversations.db false", "old.jsonl false"]);
    appendFileSync(old, "{}\n");
    expect(await live()).toEqual(["old.jsonl true", "conversations.db false"]);
    rmSync(old);
    plant(`${database}-wal`, "rows");
    expect(await live()).toEqual(["conversations.db true"]);
  });

  test("reads only the heads that are shown, each once, and never a database's", async () => {
    const home = scratchFolder();
    plant(join(home, ".config/chatty/conversations.db"), "");
    const paths = Array.from({ length: 30 }, (_, at) =>
      plant(join(home, `.claude/projects/-code/${at}.jsonl`), "{}\n", (at + 1) * HOUR_MS),
    );
    const { rows, read } = listingOf(home);
    await rows("", 0, 4);
    await rows("", 2, 3);
    expect(read).toEqual(paths.slice(0, 4));
  });
});

test("recent files of one name are told apart by their folders", () => {
  const paths = ["/a/shop/logs/debug.log", "/a/blog/logs/debug.log", "C:\\web\\debug.log", "/debug.log", "/a/b.db"];
  expect(paths.map((path) => shortNameOf(path, paths))).toEqual([
    "shop/logs/debug.log",
    "blog/logs/debug.log",
    "web/debug.log",
    "debug.log",
    "b.db",
  ]);
});
