#!/usr/bin/env node
// Nothing else is loaded before the version is known: SQLite's binding crashes an older Node without a word.
import { join } from "node:path";
import { loadBundle } from "../engine/workers/compiled.ts";
import type * as Commands from "./commands.ts";
import { startEarly } from "./early-worker.ts";

const [major, minor] = process.versions.node.split(".").map(Number);

if (major >= 24 || (major === 22 && minor >= 15)) {
  const args = process.argv.slice(2);
  const worker = startEarly(args, join(import.meta.dirname, "worker.cjs"));
  const { runCommand } = loadBundle(join(import.meta.dirname, "commands.cjs")) as typeof Commands;
  void runCommand(args, worker);
} else {
  void import("./newer-node.ts").then(({ runOnNewerNode }) => runOnNewerNode());
}
