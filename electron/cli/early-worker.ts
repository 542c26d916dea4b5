import { existsSync, statSync } from "node:fs";
import type { Worker } from "node:worker_threads";

/** A smaller one is read sooner than a thread would start. */
const LARGE_FILE_BYTES = 16 << 20;

/** If a command names a large file, its first worker starts while the rest of the program is still being loaded. */
export function startEarly([command, ...args]: string[], script: string): Worker | undefined {
  // The server reads with threads of its own, once it is asked.
  if (command === "mcp") return undefined;
  if (!args.some((arg) => existsSync(arg) && statSync(arg).size > LARGE_FILE_BYTES)) return undefined;
  return new (process.getBuiltinModule("node:worker_threads").Worker)(script);
}
