#!/usr/bin/env node
import { existsSync } from "node:fs";
// Nothing else is loaded before the version is known: SQLite's binding crashes an older Node without a word.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadBundle } from "../engine/workers/compiled.ts";
import type * as Commands from "./commands.ts";

const [major, minor] = process.versions.node.split(".").map(Number);
const fetchedNode = fileURLToPath(new URL("../../.cache/node/bin/node", import.meta.url));

if (major > 22 || (major === 22 && minor >= 12)) {
  const { runCommand } = loadBundle(join(import.meta.dirname, "commands.cjs")) as typeof Commands;
  void runCommand(process.argv.slice(2));
} else if (existsSync(fetchedNode)) {
  void import("node:child_process").then(({ spawnSync }) => {
    process.exitCode = spawnSync(fetchedNode, process.argv.slice(1), { stdio: "inherit" }).status ?? 2;
  });
} else {
  console.error(`turnscope: Node 22.12 or newer is needed, and this is ${process.version}`);
  process.exitCode = 2;
}
