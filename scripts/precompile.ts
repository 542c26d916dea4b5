// Runs the built commands and a worker's jobs once, and keeps the bytecode of all that they needed.
import { readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { COMPILED, loadFromBytecode } from "../electron/engine/workers/compiled.ts";

const folder = join(import.meta.dirname, "../dist/node");
const demo = join(folder, "../demo");
const scripts = loadFromBytecode(folder);

function load(prefix: string): Record<string, (args: string[]) => Promise<void>> {
  const name = readdirSync(folder).find((file) => file.startsWith(`${prefix}-`) && file.endsWith(".cjs"));
  return createRequire(import.meta.url)(join(folder, name ?? prefix));
}

load("serve-jobs");
const { parseAndRun } = load("commands");
for (const log of readdirSync(demo).filter((name) => /\.(?:log|ndjson)$/.test(name)))
  for (const command of ["summary", "tools", "doctor", "query"])
    await parseAndRun([command, join(demo, log), "--json"]);
for (const [file, script] of scripts) writeFileSync(file + COMPILED, script.createCachedData());
