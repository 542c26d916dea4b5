import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export async function timed(work: () => unknown) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Runs a whole process. It finds no cached index, unless it is meant to. */
export function runProcess([program, ...args]: string[], env: Record<string, string>, { isCached = false } = {}) {
  if (!isCached) rmSync(join(env.TURNSCOPE_HOME, "indexes"), { recursive: true, force: true });
  const startedAt = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { env, encoding: "utf8", maxBuffer: 1 << 30 });
  if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
  return { ms: performance.now() - startedAt, stdout, stderr };
}

export const ms = (value: number) => (value < 100 ? `${value.toFixed(1)} ms` : `${Math.round(value)} ms`);

/** Prints a figure, and makes the run fail if it misses what it must reach. */
export function report(what: string, figure: string, must?: { text: string; isMet: boolean }) {
  console.log(
    `${what.padEnd(62)} ${figure.padEnd(44)} ${must ? `${must.isMet ? "meets " : "MISSES"} ${must.text}` : ""}`.trimEnd(),
  );
  if (must && !must.isMet) process.exitCode = 1;
}

export const under = (value: number, limit: number, unit = "ms") => ({
  text: `under ${limit} ${unit}`,
  isMet: value < limit,
});
export const atLeast = (ratio: number, least: number) => ({ text: `at least ${least}x`, isMet: ratio >= least });
export const atMost = (ratio: number, most: number) => ({ text: `at most ${most}x`, isMet: ratio <= most });

/** The median time of each, where they take turns, so that a slow spell of the machine hits all. */
export function inTurns(runs: number, ...contestants: (() => { ms: number })[]) {
  const times = Array.from({ length: runs }, () => contestants.map((run) => run().ms));
  return contestants.map((_, side) => median(times.map((round) => round[side])));
}
