#!/usr/bin/env node
// Nothing else is loaded before the version is known: SQLite's binding crashes an older Node without a word.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadFromBytecode } from "../engine/workers/compiled.ts";

const [major, minor] = process.versions.node.split(".").map(Number);
const fetchedNode = fileURLToPath(new URL("../../.cache/node/bin/node", import.meta.url));

if (major > 22 || (major === 22 && minor >= 12)) {
  loadFromBytecode(import.meta.dirname);
  void import("./commands.ts").then(({ runCommand }) => runCommand(process.argv.slice(2)));
} else if (existsSync(fetchedNode)) {
  void import("node:child_process").then(({ spawnSync }) => {
    process.exitCode = spawnSync(fetchedNode, process.argv.slice(1), { stdio: "inherit" }).status ?? 2;
  });
} else {
  console.error(`turnscope: Node 22.12 or newer is needed, and this is ${process.version}`);
  process.exitCode = 2;
}
