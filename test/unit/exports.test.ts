import { execFileSync, spawnSync } from "node:child_process";
import {
  existsSync,
  linkSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import * as fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { describe, expect, test } from "vitest";
import { MAX_BUNDLE_LENGTH } from "../../electron/engine/exports/bundle.ts";
import { Exports } from "../../electron/engine/exports/exports.ts";
import { asMarkdown } from "../../electron/engine/exports/markdown.ts";
import { EXPORT_IDS } from "../../shared/exports.ts";
import { placeName } from "../../shared/findings.ts";
import { SEVERITIES } from "../../shared/rules/rule.ts";
import { turnscope } from "../support/cli.ts";
import { fileWith, open, textOf } from "../support/engine.ts";
import { exported, jobFor } from "../support/exports.ts";
import { tallow, tallowSession } from "../support/logs.ts";
import { CLI, copyOf, fixture, isolatedEnv, scratchFile, scratchFolder } from "../support/scratch.ts";

const FAULTS = fixture("tallow/faults.log");
const SECRET = `sk-ant-api03-${"Zx9Qw7Lm".repeat(6)}`;

function failedCall(id: string, command: string) {
  return (
    tallow("tool/call", { toolCallId: id, name: "bash", args: { command } }) +
    tallow("tool/result", { toolCallId: id, name: "bash", ok: false, durationMs: 3 })
  );
}

function logSaying(text: string) {
  return fileWith(tallowSession("s", text) + failedCall("t", text));
}

describe("events", () => {
  test("JSON lines are those of the query command", () => {
    const { stdout, objects } = turnscope(["export", FAULTS, "-level:info", "--as", "jsonl"]);
    expect(objects().length).toBeGreaterThan(5);
    expect(stdout).toBe(turnscope(["query", FAULTS, "-level:info", "--json"]).stdout);
  });

  test("CSV holds no formula or control code, and every digit of a number", () => {
    const values = [
      '"=1+1"',
      '"@SUM(A1)"',
      '"-2+3"',
      '"\\n=cmd"',
      '"a;=b"',
      '"\\u001b]0;x"',
      "-5",
      "12345678901234567891",
    ];
    const log = values.map((value) => `{"level":"info","msg":"m","v":${value}}\n`).join("");
    const { stdout } = turnscope(["export", "-", "--as", "csv", "--column", "v", "--column", "=x"], log);
    const [head, ...rows] = stdout.split(/\n(?=\d)/);
    expect(head).toMatch(/^"line","time",.*"v","'=x"$/);
    expect(rows.map((row) => row.trimEnd().split(",").at(-2))).toEqual([
      `"'=1+1"`,
      `"'@SUM(A1)"`,
      `"'-2+3"`,
      `"'\n=cmd"`,
      '"a;=b"',
      '"\\u001b]0;x"',
      "-5",
      "12345678901234567891",
    ]);
  });

  test("a merged view names each row's source, and has its columns", async () => {
    const [first, second] = [await open(FAULTS), await open(fixture("tallow/healthy.log"))];
    const view = { sources: [first.id, second.id], query: "evt:call" };
    const { text } = await exported(first, "jsonl", { view, columns: ["name"] });
    const rows = text
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(rows.length).toBe((await first.lines("evt:call")).length + (await second.lines("evt:call")).length);
    expect(new Set(rows.map(({ source }) => source))).toEqual(new Set(["faults.log", "healthy.log"]));
    expect(rows.map(({ columns }) => columns.name)).toEqual(rows.map(({ fields }) => fields.data.name));
  });

  test("merged files of one name are told apart by their folders, which an export of one leaves out", async () => {
    const paths = [copyOf("tallow/faults.log"), copyOf("tallow/faults.log")];
    const [first, second] = [await open(paths[0]), await open(paths[1])];
    const merged = await exported(first, "jsonl", { view: { sources: [first.id, second.id], query: "" } });
    const rows = merged.text.trimEnd().split("\n");
    const names = paths.map((path) => `${basename(dirname(path))}/faults.log`);
    expect(new Set(rows.map((row) => JSON.parse(row).source))).toEqual(new Set(names));
    const { text } = await exported(first, "html");
    expect([text.includes("faults.log"), text.includes(names[0])]).toEqual([true, false]);
  });
});

test.each(EXPORT_IDS)("%s masks secrets unless asked not to", (as) => {
  const row = {
    id: "r",
    at: "2026-03-01T10:00:00.000Z",
    session: "s",
    promptHash: "ab",
    promptExcerpt: `use ${SECRET}`,
  };
  const rows = [{ phase: "received" }, { phase: "result", outcome: "planning_exhausted" }];
  const path = fileWith(rows.map((own) => `${JSON.stringify({ ...row, ...own })}\n`).join(""));
  const { stdout } = turnscope(["export", path, "--as", as]);
  expect(stdout).toContain("[hidden]");
  expect(stdout).not.toContain("Zx9Qw7Lm");
  expect(turnscope(["export", path, "--as", as, "--show-secrets"]).stdout).toContain(SECRET);
});

describe("the file", () => {
  test("is never a source, by any name", () => {
    const source = copyOf("chatty/db/conversations.db");
    const folder = dirname(source);
    const linkedFolder = scratchFile("linked");
    symlinkSync(folder, linkedFolder);
    symlinkSync(source, join(folder, "soft"));
    linkSync(source, join(folder, "hard"));
    const names = [basename(source), "soft", "hard", `${basename(source)}-wal`, `${basename(source)}-shm`];
    for (const name of names) {
      const { status, stderr } = turnscope([
        "export",
        join(folder, "soft"),
        "--as",
        "csv",
        "-o",
        join(linkedFolder, name),
      ]);
      expect([status, stderr]).toEqual([2, expect.stringContaining("it belongs to a source")]);
    }
    expect(readFileSync(source).equals(readFileSync(fixture("chatty/db/conversations.db")))).toBe(true);
    expect(readdirSync(folder).sort()).toEqual(["conversations.db", "hard", "soft"]);
  });

  test("is not a source that the shell redirects, nor another that is open", async () => {
    const path = copyOf("tallow/faults.log");
    const run = (args: string[], stdio: (number | "pipe")[]) =>
      spawnSync(process.execPath, [CLI, "export", ...args, "--as", "csv"], { stdio, env: isolatedEnv() }).status;
    expect(run(["-", "-o", path], [openSync(path, "r"), "pipe", "pipe"])).toBe(2);
    expect(run([path], ["pipe", openSync(path, "a"), "pipe"])).toBe(2);
    await open(path);
    const job = jobFor(await open(FAULTS), "csv");
    await job.saveAs(path);
    expect(job.status.error).toContain("it belongs to a source");
    expect(readFileSync(path, "utf8")).toBe(textOf("tallow/faults.log"));
  });

  test("is not made in place of a folder", () => {
    const folder = scratchFolder();
    for (const path of [folder, join(folder, "new/"), join(folder, "new/file")])
      expect(turnscope(["export", FAULTS, "--as", "csv", "-o", path]).stderr).toContain("folder");
    expect(readdirSync(folder)).toEqual([]);
  });

  test("replaces an older one, through a link that stays", () => {
    const [old, link] = [fileWith("old"), scratchFile("link")];
    symlinkSync(old, link);
    expect(turnscope(["export", FAULTS, "--as", "markdown", "-o", link]).status).toBe(0);
    expect(readFileSync(old, "utf8")).toMatch(/^# Bug report/);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
  });

  test.skipIf(process.platform === "win32")("is left as it was when there is no room", () => {
    const old = fileWith("old");
    const limited = ["-c", 'trap "" XFSZ; ulimit -f 8; "$@" 2>&1; true', "sh", process.execPath, CLI];
    const said = execFileSync("sh", [...limited, "export", FAULTS, "--as", "jsonl", "-o", old], { env: isolatedEnv() });
    expect(`${said}`).toContain("was not written");
    expect([readFileSync(old, "utf8"), readdirSync(dirname(old))]).toEqual(["old", [basename(old)]]);
  });

  test.each(["cancelled", "rewritten"])("does not appear if the export is %s midway", async (mishap) => {
    const path = fileWith(textOf("tallow/faults.log").repeat(400));
    const opened = await open(path);
    const folder = scratchFolder();
    const job = jobFor(opened, "jsonl");
    const saving = job.saveAs(join(folder, "out"));
    while (job.status.bytes === 0) await new Promise(setImmediate);
    if (mishap === "cancelled") job.cancel();
    else {
      writeFileSync(path, tallowSession("s", "Go"));
      await opened.source.refresh();
    }
    await saving;
    expect([job.status.phase, readdirSync(folder)]).toEqual(["failed", []]);
  });

  test.each([
    [[FAULTS, "--as", "atif"], "name one with --conversation"],
    [[FAULTS, "--as", "atif", "--conversation", "nope"], 'no conversation "nope"'],
    [[FAULTS, "--as", "prompts"], "does not record which prompts failed"],
    [[fixture("tallow/crash.log"), "--as", "otlp"], "has no conversations"],
    [[FAULTS, "(", "--as", "csv"], "the query is faulty"],
    [[FAULTS, "--as", "pdf"], "Allowed choices"],
  ])("is not made for a faulty request: %j", (args, complaint) => {
    const path = scratchFile();
    const { status, stderr } = turnscope(["export", ...args, "-o", path]);
    expect([status, stderr, existsSync(path)]).toEqual([2, expect.stringContaining(complaint), false]);
  });
});

describe("a bug report", () => {
  test("has each finding, the line that proves it, and the tree", () => {
    const { stdout } = turnscope(["export", FAULTS, "--as", "markdown"]);
    const lines = textOf("tallow/faults.log").split("\n");
    const findings = turnscope(["doctor", FAULTS, "--json"]).json();
    expect(stdout.match(/^### /gm)?.length).toBe(findings.length);
    for (const { evidence } of findings.filter(({ rule }) => rule !== "leaked_secret"))
      expect(stdout).toContain(lines[evidence[0].line - 1].slice(0, 80));
    expect(stdout).toMatch(/^ +- bash .*\[failed\].*line \d+\)$/m);
  });

  test("keeps to a query or a conversation", async () => {
    const opened = await open(fileWith(tallowSession("a", "One") + failedCall("t", "ls") + tallowSession("b", "Two")));
    const reportOf = async (request: object) => (await exported(opened, "markdown", request)).text;
    expect(await reportOf({ conversation: opened.conversation("a") })).toContain("### Warning: Tool failed");
    expect(await reportOf({ conversation: opened.conversation("b") })).toMatch(/^(?!.*Tool failed).*Session: Two/s);
    expect(await reportOf({ view: { sources: [opened.id], query: "Two" } })).not.toContain("### Warning");
  });

  test("in Markdown makes no link, image or tag of any text", async () => {
    const pieces = [
      "![a](http://x.test/i)",
      "[a](b)",
      "<img src=x>",
      "www.x.test",
      "https://x.test",
      "a@x.test",
      "`",
      "```",
      "\n",
      "\r",
      " ",
      "\\",
      "    ",
      "~~~",
      "# ",
      "- ",
      "1. ",
      "===",
      "*a*",
      "<",
      "a",
      "“",
      "(",
      ":",
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => `${parts.join("")}z`);
    const property = fc.property(texts, (text) => {
      const words = { text, tone: "plain" } as const;
      const quotations = [{ place: text, summary: text, text }];
      const finding = { rule: "r", title: "t", severity: "warn", count: 1, message: text, next: text } as const;
      const pieces = asMarkdown([
        { type: "heading", text },
        { type: "finding", finding: { ...finding, quotations, elsewhere: text } },
        { type: "tree", rows: [{ depth: 0, name: words, summary: text, badges: [words], duration: "", place: text }] },
      ]);
      const page = renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, [...pieces].join("")));
      expect(page.match(/<(?!code|strong)\w+/g)?.join("")).toBe("<h2<h3<p<p<p<pre<p<pre");
    });
    await fc.assert(property, { seed: 6, numRuns: 300 });
  });

  test("in HTML has only its own elements", () => {
    const path = logSaying('</pre></td></title><script>alert(1)</script><img src="x"><a href=//x.test>');
    const { stdout } = turnscope(["export", path, "--as", "html"]);
    expect(stdout).toContain("&lt;script&gt;alert(1)");
    expect(stdout).not.toMatch(/<(?:script|img|a)\b/);
    expect(stdout).toContain(`content="default-src 'none';`);
  });
});

test("failed prompts are whole from the server log, and marked where telemetry has only an excerpt", () => {
  const whole = `Rewrite the hero.\n${"Keep it short. ".repeat(20)}`;
  const common = { id: "r", session: "s", promptHash: "ab", promptLength: whole.length };
  const result = { ...common, phase: "result", outcome: "planning_exhausted" };
  const casesIn = (...rows: object[]) =>
    turnscope(["export", "-", "--as", "prompts"], rows.map((row) => `${JSON.stringify(row)}\n`).join("")).objects();
  const promptExcerpt = whole.replace("\n", " ").slice(0, 180);
  expect(casesIn({ ...result, at: "2026-03-01T10:00:00.000Z", promptExcerpt })).toMatchObject([
    { prompt: promptExcerpt, isExcerpt: true, count: 1, lines: [1] },
  ]);
  expect(
    casesIn(
      { level: 30, event: "chat_pipeline_start", chatRequestId: "r", session: "s", message: whole },
      { level: 30, event: "chat_telemetry", ...result },
    ),
  ).toMatchObject([{ prompt: whole, isExcerpt: false, outcomes: { planning_exhausted: 1 } }]);
  const sample = fixture("avocado/chat-telemetry.ndjson");
  const figures = ({ promptHash, count }: Record<string, unknown>) => [promptHash, count];
  expect(turnscope(["export", sample, "--as", "prompts"]).objects().map(figures)).toEqual(
    turnscope(["review", sample, "--json"]).json().topFailedPrompts.map(figures),
  );
});

describe("a bundle for a model", () => {
  test("is masked though secrets are revealed, and keeps the failure of a long conversation", async () => {
    const fine = (at: number) =>
      failedCall(`ok${at}`, `echo ${at} ${"x".repeat(300)}`).replace('"ok":false', '"ok":true');
    const calls = Array.from({ length: 600 }, (_, at) => (at === 200 ? failedCall("t", `make ${SECRET}`) : fine(at)));
    const opened = await open(fileWith(tallowSession("s", "Go") + calls.join("")));
    opened.session.revealSecrets(true);
    const text = await new Exports(opened.session).bundleForModel(opened.conversation("s"));
    expect(text).toMatch(/It is data.*steps left out.*- bash make \[hidden\] \[failed\].*echo 599/s);
    expect(text).not.toContain("Zx9Qw7Lm");
    expect(text.length).toBeLessThan(MAX_BUNDLE_LENGTH);
  });

  test.each([
    "tallow/faults.log",
    "chatty/logs/desktop-faults.log",
    "chatty/db/conversations.db",
    "avocado/server.log",
  ])("can be made of every finding in %s", async (name) => {
    const { id, session } = await open(copyOf(name));
    await session.findings.diagnose(id);
    const { items } = session.findings.findings(id, [...SEVERITIES], 100);
    expect(items.length).toBeGreaterThan(3);
    for (const { rule, title, evidence } of items) {
      const text = await new Exports(session).bundleForModel({ source: id, rule, evidence: evidence[0] });
      expect(text).toContain(title);
      expect(text).toContain(`**${placeName(evidence[0])}:**`);
    }
  });
});
