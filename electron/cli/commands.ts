import { constants } from "node:os";
import type { Worker } from "node:worker_threads";
import { CommanderError } from "commander";
import { DamagedEntry } from "../engine/cache/entry.ts";
import { codeOf } from "../engine/sources/reasons.ts";
import { complaintOf } from "./complaint.ts";
import { briefEngine } from "./open.ts";
import { program } from "./program.ts";
import { tell } from "./terminal.ts";

const BAD_INPUT = 2;

export async function parseAndRun(args: string[]): Promise<void> {
  await program().parseAsync(args, { from: "user" });
}

export async function runCommand(args: string[], worker?: Worker): Promise<void> {
  if (worker) briefEngine.scanning.pool.adopt(worker);
  // A reader that has seen enough, such as head, is no fault. A check that has tripped still counts.
  process.stdout.on("error", (error) => (codeOf(error) === "EPIPE" ? process.exit() : fail(error)));
  process.stderr.on("error", () => {});
  // Leaving by exit lets temporary files be removed.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  try {
    await parseAndRun(args).catch((error) =>
      error instanceof DamagedEntry ? parseAndRun(args) : Promise.reject(error),
    );
    await briefEngine.scanning.cache?.finishWriting();
  } catch (error) {
    if (!(error instanceof CommanderError)) fail(error);
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  }
  process.stdout.write("", () => process.exit());
}

function fail(error: unknown): never {
  tell(complaintOf(error));
  process.exit(BAD_INPUT);
}
