// Runs the built commands and a worker's jobs once, and keeps the bytecode of all that they needed.

import { openSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type * as Commands from "../electron/cli/commands.ts";
import { COMPILED, loadBundle, scripts } from "../electron/engine/workers/compiled.ts";
import type * as Jobs from "../electron/engine/workers/serve-jobs.ts";

const folder = join(import.meta.dirname, "../dist/node");
const demo = join(folder, "../demo");

const { scan } = (loadBundle(join(folder, "jobs.cjs")) as typeof Jobs).JOBS;
const { parseAndRun } = loadBundle(join(folder, "commands.cjs")) as typeof Commands;
for (const [name, format] of [
  ["faults.log", "tallow"],
  ["desktop-faults.log", "chatty"],
])
  scan({
    fd: openSync(join(demo, name), "r"),
    format,
    start: 0,
    end: 20_000,
    isMidFile: true,
    zone: undefined,
    wantsChecksum: true,
  });
for (const log of readdirSync(demo).filter((name) => /\.(?:log|ndjson)$/.test(name)))
  for (const command of ["summary", "tools", "doctor", "query"])
    await parseAndRun([command, join(demo, log), "--json"]);
for (const [file, script] of scripts) writeFileSync(file + COMPILED, script.createCachedData());
