import { Command, InvalidArgumentError, Option } from "commander";
import { description, version } from "../../package.json";
import { EXPORT_IDS } from "../../shared/exports.ts";
import { FORMATS, formatById } from "../../shared/formats/index.ts";
import { InputError } from "../../shared/model/limits.ts";
import { zoneNamed } from "../../shared/model/zone.ts";
import { compare } from "./compare.ts";
import { doctor } from "./doctor.ts";
import { errors } from "./errors.ts";
import type { ExportOptions } from "./export.ts";
import { overlay } from "./overlay.ts";
import { query } from "./query.ts";
import { review } from "./review.ts";
import { summary } from "./summary.ts";
import { tell } from "./terminal.ts";
import { tools } from "./tools.ts";
import { trace } from "./trace.ts";
import { openWindow } from "./window.ts";

const SOURCE_HELP = "a log, a database, a folder, the URL of a server, or - for standard input";

const QUERY_HELP = `
Queries:
  timeout "connection reset"        words and phrases, in any case
  level>=warn tool:bash duration>2s built-in fields
  data.args.path:src/*              any path in the record
  since:5m  conversation:c42b7170   a time, a conversation
  -cat:turn  (a OR b)  /ECONN\\w+/   not, or, a regex`;

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It takes a whole number.");
  return Number(text);
}

function knownZone(name: string): string {
  zoneNamed(name);
  return name;
}

function addReadingOptions(command: Command): void {
  const ids = FORMATS.map(({ id }) => id).join(", ");
  command
    .optionsGroup("Reading the source:")
    .option("--format <id>", `override detection: ${ids}`, (id) => formatById(id).id)
    .option(
      "--zone <zone>",
      "take times with no zone to be in this one: Europe/Paris, +02:00, local; else UTC",
      knownZone,
    )
    .option("--rotated", "first read the files that were rotated away from it, such as app.log.1");
}

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

export function program(): Command {
  const root = new Command("turnscope")
    .description(description)
    .version(version)
    .exitOverride()
    .enablePositionalOptions()
    .helpCommand("help [command]", "show the help for a command")
    .showSuggestionAfterError(false)
    .configureOutput({ outputError: (message) => tell(message.replace(/^error: /, "").trim()) })
    .argument("[source...]", "files to open in the window and follow, or - for standard input")
    .option("--browser", "serve the window to a browser, at an address that is printed")
    .option("--port <n>", "the port for that; any free one if left out", wholeNumber)
    .addOption(new Option("--remote-debugging-port <port>").hideHelp())
    .addHelpText(
      "after",
      examples(
        "turnscope ~/.tallow/debug.log",
        "cargo run 2>&1 | turnscope -",
        "turnscope --browser --port 7400 server.log",
      ),
    )
    .action(openWindow);

  const bareCommand = (name: string, about: string, ...shown: string[]): Command =>
    root
      .command(name)
      .description(about)
      .option("--json", "print JSON")
      .option("--show-secrets", "do not mask secrets")
      .addHelpText("after", examples(...shown.map((example) => `turnscope ${name} ${example}`)));

  const command = (...described: Parameters<typeof bareCommand>): Command =>
    bareCommand(...described).argument("<source>", SOURCE_HELP);

  const queryCommand = <Options>(
    run: (source: string, text: string | undefined, options: Options) => Promise<void>,
    ...described: Parameters<typeof command>
  ): Command =>
    command(...described)
      .argument("[query]", "words, field:value terms and logic; all events if left out")
      // A query may begin with a minus.
      .allowUnknownOption()
      .addHelpText("after", QUERY_HELP)
      .action((source, text: string | undefined, options) => {
        const unknown = [source, text].find((argument) => argument?.startsWith("--"));
        if (unknown) throw new InputError(`unknown option '${unknown}'`);
        return run(source, text, options);
      });

  command(
    "summary",
    "count records, levels, conversations, tool calls and tokens",
    "debug.log",
    "conversations.db --json",
  ).action(summary);
  queryCommand(
    query,
    "query",
    "print the events that match a query",
    "debug.log 'tool:bash duration>2s'",
    "debug.log --tail 20 --follow",
  )
    .option("--tail <n>", "print only the last n", wholeNumber)
    .option("--context <n>", "also print n events before and after each match", wholeNumber)
    .addOption(new Option("--sort <by>", "print the longest first").choices(["duration"]).conflicts("follow"))
    .option("--follow", "go on printing events as they are written")
    .addOption(new Option("--count", "print only how many match").conflicts("follow"));
  command("trace", "list the conversations, or print the tree of one", "conversations.db", "conversations.db c42b7170")
    .argument("[id]", "a conversation's id, or its beginning")
    .action(trace);
  command(
    "overlay",
    "print what the app had on screen at a line, or on opening a conversation",
    "chatty.log --line 420",
    "conversations.db --conversation c42b7170",
  )
    .option("--line <n>", "as of this line; the last if left out", wholeNumber)
    .addOption(new Option("--conversation <id>", "a conversation's id, or its beginning").conflicts("line"))
    .action(overlay);
  queryCommand(tools, "tools", "count and time the calls to each tool", "debug.log", "debug.log since:1h --json");
  queryCommand(errors, "errors", "group errors and failed calls by message", "debug.log", "chatty.log since:1d");
  command(
    "review",
    "count an Avocado server's applied and failed requests, and say what to check",
    "chat-telemetry.ndjson",
    "http://localhost:4200 --session dev",
  )
    .option("--session <name>", "only this session, by its whole name")
    .action(review);
  bareCommand("doctor", "name the faults, each with the lines that prove it", "debug.log", "*.log --fail-on error")
    .argument("<source...>", SOURCE_HELP)
    .addOption(new Option("--fail-on <severity>", "exit with 1 on a finding this grave").choices(["warn", "error"]))
    .action(doctor);
  bareCommand(
    "compare",
    "set two sources or conversations side by side",
    "before.ndjson after.ndjson",
    "chatty.log#c42b7170 chatty.log#f9903b72",
  )
    .argument("<before>", "a source, or SOURCE#ID for one of its conversations")
    .argument("<after>", "the same")
    .action(compare);
  queryCommand(
    async (source, text, options: ExportOptions) => (await import("./export.ts")).exportSource(source, text, options),
    "export",
    "write events, a bug report, a conversation or failed prompts in another format",
    "debug.log level:error --as csv -o errors.csv",
    "conversations.db --as atif --conversation c42b7170",
  )
    .addOption(new Option("--as <format>", "what to write").choices(EXPORT_IDS).makeOptionMandatory())
    .option("--conversation <id>", "only this conversation, by its id or its beginning")
    .option("--column <path>", "add a field as a column; may be repeated", (path, all: string[] = []) => [...all, path])
    .option("-o, --output <file>", "write this file instead of standard output");
  root
    .command("mcp")
    .description("let a model read sources: a read-only MCP server on standard input and output")
    .argument("[source...]", "the only files, folders or servers to read; those of the start screen if left out")
    .addHelpText("after", examples("turnscope mcp", "turnscope mcp ~/.tallow/debug.log"))
    .action(async (sources, options) => (await import("./mcp/server.ts")).serveMcp(sources, options));
  for (const each of [root, ...root.commands]) addReadingOptions(each);
  return root;
}
