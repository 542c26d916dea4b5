// Each feature once, through the commands, MCP and the window, on inputs of every shape.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI, fixture, isolatedEnv, scratchFile } from "../support/scratch.ts";
import { emptyWindow, openIn, PATIENCE, untilIndexed, watchEngine } from "./in-window.ts";
import { generated, largeDatabase, shaped } from "./inputs.ts";
import { ms, runProcess, timed } from "./measure.ts";
import { writeLongLines, writeOneConversation, writeSpans, writeTinyConversations } from "./shapes.ts";

interface Input {
  name: string;
  file: () => { path: string };
  /** A word that many of its records have. */
  word: string;
  /** Commands that only its format has. */
  own?: string[];
  /** Every command opens it anew, which for some takes too long to repeat. */
  isSlowToOpen?: boolean;
}

const INPUTS: Input[] = [
  { name: "tallow, 27 kB", file: () => ({ path: fixture("tallow/faults.log") }), word: "bash" },
  {
    name: "Chatty's log, small",
    file: () => ({ path: fixture("chatty/logs/desktop-faults.log") }),
    word: "tool",
    own: ["overlay"],
  },
  { name: "Avocado, 500 MB", file: () => generated("avocado"), word: "exhausted", own: ["review"] },
  { name: "lines of 250 kB, 50 MB", file: () => shaped(writeLongLines, 50), word: "value_5999" },
  { name: "57,000 tiny conversations, 50 MB", file: () => shaped(writeTinyConversations, 50), word: "task" },
  { name: "one conversation, 50 MB", file: () => shaped(writeOneConversation, 50), word: "make" },
  { name: "OTLP, 50 MB", file: () => shaped(writeSpans, 50), word: "find_order", isSlowToOpen: true },
  { name: "Chatty's database, 1 GB", file: largeDatabase, word: "src/60.rs", isSlowToOpen: true },
];

type Figures = [name: string, ms: number][];

function print(what: string, figures: Figures) {
  console.log(`  ${what}: ${figures.map(([name, took]) => `${name} ${ms(took)}`).join(", ")}`);
}

function commands({ file, word, own = [], isSlowToOpen }: Input, conversation: string) {
  const env = isolatedEnv();
  const { path } = file();
  const output = ["-o", scratchFile("export")];
  const further = {
    query: ["query", path, word, "--tail", "1000"],
    trace: ["trace", path, conversation],
    tools: ["tools", path],
    errors: ["errors", path],
    doctor: ["doctor", path],
    compare: ["compare", path, path],
    "export csv": ["export", path, "level:error", "--as", "csv", ...output],
    "export html": ["export", path, "--as", "html", ...output],
    ...Object.fromEntries(own.map((name) => [name, [name, path]])),
  };
  const all = Object.entries({ summary: ["summary", path], ...(!isSlowToOpen && further) });
  print(
    "commands",
    all.map(([name, args]) => [name, runProcess([process.execPath, CLI, ...args], env).ms]),
  );
}

/** Returns the id of the newest conversation. */
async function mcp({ file, word }: Input) {
  const client = new Client({ name: "bench", version: "1" });
  const args = [CLI, "mcp", file().path];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: isolatedEnv() }));
  const figures: Figures = [];
  async function call(name: string, input = {}) {
    const startedAt = performance.now();
    const { content, isError } = await client.callTool({ name, arguments: input }, PATIENCE);
    figures.push([name, performance.now() - startedAt]);
    if (isError) throw new Error(`${name}: ${content[0].text}`);
    return JSON.parse(content[0].text);
  }
  for (const name of ["list_sources", "get_summary", "get_findings", "get_errors", "get_tool_timings"])
    await call(name);
  const conversation = (await call("list_conversations")).items.find(({ id }) => id).id;
  await call("get_trace", { conversation });
  await call("get_step", { conversation, step: 1 });
  const [found] = (await call("query", { query: `"${word}"` })).items;
  await call(
    "get_record",
    found.line ? { line: found.line, part: found.part } : { conversation: found.conversation, message: found.message },
  );
  await client.close();
  print("MCP", figures);
  return conversation;
}

const TABS = {
  Findings: ".findings :is(.finding, .empty:not(.loading))",
  Trace: "[role=treeitem]",
  Messages: "[role=tabpanel] :is(.message, .moment, .empty:not(.loading))",
  Insights: ".insights",
  Timeline: "[aria-label=Timeline] [role=row]",
};

async function inWindow({ file, word }: Input) {
  const running = await emptyWindow();
  const { page } = running;
  const longestWait = await watchEngine(page);
  const [figures, waits]: Figures[] = [[], []];
  async function time(name: string, act: () => Promise<unknown>, shown: string) {
    const took = await timed(async () => {
      await act();
      await page.waitForFunction((selector) => document.querySelector(selector), shown, PATIENCE);
    });
    figures.push([name, took]);
    waits.push([name, await longestWait()]);
  }
  await time("open", () => openIn(running, file().path).then(() => untilIndexed(page)), "[role=tabpanel]");
  for (const [tab, shown] of Object.entries(TABS)) await time(tab, () => running.tab(tab), shown);
  const search = async () => {
    await page.getByRole("combobox", { name: "Query" }).fill(`"${word}"`);
    await page.getByLabel("Matching events").getByText(" of ").waitFor(PATIENCE);
  };
  await time("search", search, TABS.Timeline);
  await running.app.close();
  print("window", figures);
  print("the longest wait for the engine meanwhile", waits);
}

export async function features() {
  for (const input of INPUTS) {
    console.log(input.name);
    commands(input, await mcp(input));
    await inWindow(input);
  }
}
