import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";
import { installedElectron } from "./electron-program.ts";

/** Runs this command again on the Node that a checkout fetched, or on Electron's own. Downloads nothing. */
export function runOnNewerNode(): void {
  const fetched = fileURLToPath(new URL("../../.cache/node/bin/node", import.meta.url));
  // An Electron whose own Node is too old would start itself for ever.
  const program = existsSync(fetched) ? fetched : !process.versions.electron && installedElectron();
  if (!program) {
    console.error(`turnscope: Node 22.15+ or 24+ is needed, and this is ${process.version}`);
    process.exit(2);
  }
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
  const child = spawn(program, process.argv.slice(1), { stdio: "inherit", env });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}
