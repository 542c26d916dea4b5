import { renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "../../electron/cli/commands.ts";
import { Discovery } from "../../electron/engine/discovery/discovery.ts";
import { EXPORT_IDS } from "../../shared/exports.ts";
import { FORMATS } from "../../shared/formats/index.ts";
import { printJson } from "../../shared/model/json.ts";
import { turnscope } from "../support/cli.ts";
import { engine, fileWith, open } from "../support/engine.ts";
import { HOSTILE, KEY, planted, SECRET, SECRETS, TRACE_OF_SECRET } from "../support/hostile.ts";
import { tallowSession } from "../support/logs.ts";
import { connectMcp } from "../support/mcp.ts";
import { rewritten, SAMPLES, sampleText } from "../support/samples.ts";
import { ROOT } from "../support/scratch.ts";
import { plant } from "../support/transcripts.ts";
import { askEverything } from "../support/ways-out.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is sought
const CONTROL_CODE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]/;
const LIVE_HTML = /<(?:img|script|a|iframe)\b/;
const FORMULA_CELL = /^"\s*[=+@-]/;

/** With what leads up to it, so that a failure says where. */
function sighting(text: string, pattern: RegExp) {
  const at = text.search(pattern);
  return at < 0 ? undefined : text.slice(Math.max(0, at - 80), at + 20);
}

function expectNoSecret(way: string, text = "") {
  expect(sighting(text, TRACE_OF_SECRET), way).toBeUndefined();
}

function expectInert(way: string, text: string) {
  expectNoSecret(way, text);
  expect(sighting(text, CONTROL_CODE), way).toBeUndefined();
  if (way === "html") expect(sighting(text, LIVE_HTML)).toBeUndefined();
  if (way === "csv") expect(text.match(/"(?:[^"]|"")*"/g).filter((cell) => FORMULA_CELL.test(cell))).toEqual([]);
  if (way === "markdown" || way === "bundleForModel") {
    const page = renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, text));
    expect(sighting(page, LIVE_HTML) ?? sighting(page, /<h\d>evil/), way).toBeUndefined();
  }
}

async function expectProtocolSafe(path: string, format?: string) {
  const log = await open(path, { format });
  const { answers, exported, unasked } = await askEverything(log.session, log.id);
  for (const [method, answer] of answers) {
    if (method === "bundleForModel") expectInert(method, answer);
    // A source goes by the path that the user gave.
    else if (method !== "sources" || !path.includes(KEY)) expectNoSecret(method, printJson(answer));
  }
  for (const [as, text] of exported) expectInert(as, text);
  const ids = log.session.conversations(log.id, 0, 2).items.map(({ id }) => id ?? "none");
  log.session.revealSecrets(true);
  const revealed = log.session.timelines.originalLines({ sources: [log.id], query: "" }, 0, 1000);
  await log.close();
  return { revealed, ids, unasked };
}

// Starting the program some thousand times would take minutes, so the commands run in this process.
const engines = vi.hoisted(() => []);
vi.mock("../../electron/engine/engine.ts", async (original) => {
  const { Engine } = await original();
  return {
    Engine: class extends Engine {
      constructor(options) {
        super(options ?? { workerScript: pathToFileURL(join(ROOT, "dist/node/worker.cjs")) });
        if (!options) engines.push(this);
      }
    },
  };
});

async function printedBy(args: string[]) {
  let printed = "";
  const keep = (text) => {
    printed += text;
    return true;
  };
  const exited = new Error("exited");
  vi.spyOn(process.stdout, "write").mockImplementation(keep);
  vi.spyOn(process.stderr, "write").mockImplementation(keep);
  for (const emitter of [process, process.stdout]) vi.spyOn(emitter, "on").mockReturnThis();
  vi.spyOn(process, "exit").mockImplementation(() => {
    throw exited;
  });
  await runCommand(args).catch((error) => expect(error).toBe(exited));
  vi.restoreAllMocks();
  await Promise.all(engines.splice(0).map((own) => own.shutDown()));
  return printed;
}

async function expectCommandsSafe(path: string, format: string, ids: string[]) {
  const commands = [
    ...["summary", "query", "trace", "overlay", "tools", "errors", "review", "doctor"].map((name) => [name]),
    ["compare", path],
    // An id that no conversation has, and one that several may begin with, are complained of.
    ...[...ids, "no such id", ""].map((id) => ["trace", "--", id]),
    ["overlay", `--conversation=${ids[0]}`],
    ["review", "--session=none"],
  ];
  for (const [name, ...rest] of commands)
    for (const flags of [[], ["--json"]]) {
      const printed = await printedBy([name, path, "--format", format, ...flags, ...rest]);
      expect(printed, name).not.toBe("");
      expectInert(name, printed);
    }
}

async function expectMcpSafe(paths: string[], format: string) {
  const mcp = await connectMcp([...paths, "--format", format]);
  const called = new Set<string>();
  const call = async (name: string, input: object) => {
    const { text, isError } = await mcp.raw(name, input);
    expectInert(name, text);
    called.add(name);
    return isError ? { items: [] } : JSON.parse(text);
  };
  await call("list_sources", {});
  for (const source of paths) {
    for (const name of ["get_summary", "get_findings", "get_errors", "get_tool_timings"]) await call(name, { source });
    expect((await call("query", { source, query: SECRET.slice(0, 8) })).matched).toBe(0);
    const { items: records } = await call("query", { source, fields: true, limit: 8 });
    expect(records).not.toEqual([]);
    for (const { line, conversation, message } of records)
      for (const rawOffset of [undefined, 0])
        await call("get_record", { source, rawOffset, ...(line ? { line } : { conversation, message }) });
    const { items } = await call("list_conversations", { source });
    const conversation = items[0]?.id ?? "none";
    await call("get_trace", { source, conversation });
    for (let step = 0; step < 8; step++) await call("get_step", { source, conversation, step });
  }
  expect([...called].sort()).toEqual((await mcp.client.listTools()).tools.map(({ name }) => name).sort());
}

async function expectListingSafe(path: string) {
  const discovery = new Discovery(engine);
  const folder = dirname(path);
  discovery.setFolders([folder]);
  const listed = () => discovery.listing({ folder, filter: "" }, 0, 10);
  await expect.poll(async () => (await listed()).items.every(({ app }) => app)).toBe(true);
  expectNoSecret("listing", printJson(await listed()));
}

function renamed(path: string, name: string) {
  renameSync(path, join(dirname(path), name));
  return join(dirname(path), name);
}

test("the samples cover every format", () => {
  expect(new Set(SAMPLES.map(([format]) => format))).toEqual(new Set(FORMATS.map(({ id }) => id)));
});

test.each(SAMPLES)("as %s, secrets and hostile text in %s get out by no way", async (format, name, lines) => {
  onTestFinished(() => expect({}).not.toHaveProperty("polluted"));
  const sample = (payloads: string[], isThorough: boolean) =>
    rewritten(name, lines, (text, column) =>
      column && !/^[[{]/.test(text) ? `${payloads[0]} ${text}` : planted(text, payloads, isThorough),
    );
  const paths = [
    sample(SECRETS, false),
    renamed(
      sample(
        HOSTILE.map((text, at) => `${text} ${SECRETS[at % 2]}`),
        true,
      ),
      "=1+1 <img src=x> [a](b) \x1b[2J.log",
    ),
  ];
  for (const path of paths) {
    const { revealed, ids } = await expectProtocolSafe(path, format);
    expect(revealed).toContain(SECRET);
    await expectCommandsSafe(path, format, ids);
    await expectListingSafe(path);
  }
  await expectMcpSafe(paths, format);
});

test("every method of the protocol that tells of a source is asked", async () => {
  const { unasked } = await expectProtocolSafe(rewritten("tallow/faults.log", 60, (text) => text));
  expect(unasked.sort()).toEqual(["listing", "openListed", "resumeIndexing", "revealSecrets", "stopIndexing"]);
});

test("the real program prints neither in any export", () => {
  const path = fileWith(tallowSession(`${HOSTILE[2]} ${KEY}`, [...HOSTILE, ...SECRETS].join(" ")));
  for (const as of EXPORT_IDS) {
    const { stdout, stderr } = turnscope(["export", path, "--as", as]);
    expect(stdout + stderr).not.toBe("");
    expectInert(as, stdout + stderr);
  }
});

describe("a secret stays hidden", () => {
  const docker = (log: string) => `${JSON.stringify({ log, stream: "stdout", time: "2026-03-01T12:00:00Z" })}\n`;
  const cri = (tag: string, text: string) => `2026-03-01T12:00:00Z stdout ${tag} ${text}\n`;
  const note = (msg: string) => `${JSON.stringify({ level: "error", msg })}\n`;
  const body = [SECRET.repeat(2).slice(0, 64), SECRET.repeat(2).slice(0, 64), "Zq7XZq=="];
  const pem = ["-----BEGIN PRIVATE KEY-----", ...body, "-----END PRIVATE KEY-----"].map((line) => `${line}\n`);

  test.each([
    ["in a line that Docker split", docker(`{"msg":"sent ${KEY.slice(0, 9)}`) + docker(`${KEY.slice(9)}"}\n`)],
    ["in a line that a CRI runtime split", cri("P", "API_KE") + cri("F", `Y=${SECRET}`)],
    ["in a private key of many rows", pem.join("")],
    ["in a private key among JSON lines", note("one").repeat(9) + pem.join("")],
    ["in a private key that a container printed", pem.map(docker).join("")],
    ["in unquoted logfmt", `level=info msg=sent auth=Bearer ${SECRET} a=1 b=2 run=deploy --token ${SECRET}\n`],
    ["in torn records", SECRETS.map((text) => note(text).slice(0, -3)).join("\n")],
    ["across the end of a very long name", tallowSession(`${"word ".repeat(202)}${KEY}`, "Hello")],
    ["in plain text", SECRETS.join("\n")],
    ["behind escaped letters", note(KEY).replace("ghp", "\\u0067hp")],
    ["under a repeated key", `{"msg":"${KEY}","msg":"fine","password":"${SECRET}","password":null}\n`],
  ])("%s", async (_where, text) => {
    const path = fileWith(text);
    expect((await expectProtocolSafe(path)).revealed).toContain(SECRET);
    const mcp = await connectMcp([path]);
    expect((await mcp.call("query", { query: "Zq7X" })).matched).toBe(0);
  });

  test("in the name of a file that is exported, or read with another", async () => {
    const path = fileWith(sampleText("claude-code/session.jsonl"), `${KEY}.jsonl`);
    const companion = `${KEY}/subagents/agent-${KEY}.jsonl`;
    plant(join(dirname(path), companion), sampleText("claude-code/session/subagents/agent-a7c1.jsonl"));
    expect((await expectProtocolSafe(path)).revealed).toContain('"agentId"');
  });
});
