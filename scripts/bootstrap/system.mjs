import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = join(dirname(fileURLToPath(import.meta.url)), "../..");
export const CACHE = join(ROOT, ".cache");
export const TYPESCRIPT = ["node", "--experimental-strip-types", "--disable-warning=ExperimentalWarning"];

/** Something that the user must put right, worded for them. */
export class SetupError extends Error {}

export function hasProgram(name) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, name)));
}

/** Returns the exit code. */
export function run([program, ...args], options = {}) {
  return spawnSync(program, args, { cwd: ROOT, stdio: "inherit", ...options }).status ?? 1;
}

/** Runs a step of the set-up. It leaves standard input and output alone: a log may be piped through them. */
export function setUp(what, command, options = {}) {
  console.error(`turnscope: ${what}…`);
  if (run(command, { stdio: ["ignore", 2, 2], ...options }) !== 0) throw new SetupError(`${what} failed`);
}

export function outputOf([program, ...args]) {
  return (
    spawnSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"], maxBuffer: 1 << 26 }).stdout ?? ""
  );
}

export function npm(what, args) {
  setUp(what, ["npm", ...args, "--no-audit", "--no-fund"], { shell: process.platform === "win32" });
}
