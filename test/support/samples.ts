import { readFileSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { copyOf, fixture } from "./scratch.ts";

/** A sample of every format: its id, its fixture, and how many lines of that show all that it can hold. */
export const SAMPLES: [format: string, name: string, lines?: number][] = [
  ["chatty", "chatty/logs/desktop-faults.log", 220],
  ["chatty", "chatty/logs/desktop-faults.jsonl", 80],
  ["chatty", "chatty/logs/desktop-faults.pretty.log", 200],
  ["chatty-db", "chatty/db/conversations.db"],
  ["chatty-headless", "chatty/logs/headless-stderr.txt"],
  ["chatty-browser", "chatty/workspace/.chatty/browser/console-73ab4876-7734-47c1-87fd-e805ec99108d.log"],
  ["avocado", "avocado/chat-telemetry.ndjson", 120],
  ["avocado-server", "avocado/dev-pnpm.log"],
  ["avocado-server", "avocado/server-pretty.log"],
  ["tallow", "tallow/faults.log"],
  ["tallow-crash", "tallow/crash.log"],
  ["claude-code", "claude-code/session.jsonl"],
  ["codex", "codex/parent.jsonl"],
  ["pi", "pi/session.jsonl"],
  ["atif", "atif/trajectory.json"],
  ["otlp", "otlp/collector.jsonl"],
  ["tracing", "chatty/logs/desktop-faults.compact.log", 60],
  ["pino", "generic/pino.jsonl"],
  ["bunyan", "generic/bunyan.jsonl"],
  ["python-json", "generic/python-json.jsonl"],
  ["zap", "generic/zap.jsonl"],
  ["slog", "generic/slog.jsonl"],
  ["winston", "generic/winston.jsonl"],
  ["jsonl", "generic/pino.jsonl"],
  ["timed-text", "generic/python-logging.log"],
  ["structlog", "generic/structlog.jsonl"],
  ["logfmt", "generic/slog-logfmt.log"],
  ["python", "generic/python-logging.log"],
  ["text", "generic/python-logging.log"],
];

export function sampleText(name: string, lines?: number) {
  return `${readFileSync(fixture(name), "utf8").trimEnd().split("\n", lines).join("\n")}\n`;
}

/** A copy of a sample with its text changed. In a database that is each text cell, by its column's name. */
export function rewritten(name: string, lines: number | undefined, change: (text: string, column?: string) => string) {
  const path = copyOf(name);
  if (!name.endsWith(".db")) {
    writeFileSync(path, change(sampleText(name, lines)));
    return path;
  }
  const database = new Database(path);
  database.transaction(() => {
    for (const { rowid, ...row } of database.prepare("SELECT rowid, * FROM conversations").all())
      for (const [column, cell] of Object.entries(row))
        if (typeof cell === "string")
          database
            .prepare(`UPDATE OR IGNORE conversations SET ${column} = ? WHERE rowid = ?`)
            .run(change(cell, column), rowid);
  })();
  database.close();
  return path;
}
