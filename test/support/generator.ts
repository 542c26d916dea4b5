import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./scratch.ts";

/** The reference material, which lies beside the project where there is any. */
export const REFERENCE = process.env.TURNSCOPE_REFERENCE ?? join(ROOT, "../shared");
const GENERATOR = join(REFERENCE, "tools/make-log.mjs");
export const hasGenerator = existsSync(GENERATOR);

/** Writes a large log, and returns its true totals. */
export function generateLog(format: string, megabytes: number, path: string, seed = 1) {
  return JSON.parse(
    execFileSync(process.execPath, [GENERATOR, format, `${megabytes}`, path, `${seed}`], { encoding: "utf8" }),
  );
}
