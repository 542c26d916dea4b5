import { writeFileSync } from "node:fs";
import { CLI, fixture, scratchFile } from "../support/scratch.ts";
import { claudeCode, env, generated, MEGABYTES, pino, repeated } from "./inputs.ts";
import { atLeast, median, ms, report, runProcess, under } from "./measure.ts";

const RUNS = 5;
const TELL_MEMORY = scratchFile("tell-memory.cjs");
writeFileSync(TELL_MEMORY, 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));');

function summary(path: string) {
  return runProcess([process.execPath, CLI, "summary", path, "--json"], env);
}

/** The two take turns, so that a slow spell of the machine hits both. */
function againstLnav(what: string, { path, records }: { path: string; records: number }, least?: number) {
  const first = runProcess([process.execPath, "--require", TELL_MEMORY, CLI, "summary", path, "--json"], env);
  if (records > 0 && JSON.parse(first.stdout).records !== records) throw new Error(`${what}: the count is wrong`);
  const runs = Array.from({ length: RUNS }, () => [summary(path).ms, runProcess(["lnav", "-n", "-q", path], env).ms]);
  const [ours, theirs] = [0, 1].map((side) => median(runs.map((run) => run[side])));
  const megabytes = (Number(first.stderr) * 1024) / 1e6;
  report(
    `summary, ${MEGABYTES} MB ${what}`,
    `${ms(ours)}, lnav ${ms(theirs)}: ${(theirs / ours).toFixed(1)}x`,
    least && atLeast(theirs / ours, least),
  );
  report("  peak memory", `${Math.round(megabytes)} MB`, under(megabytes, 350, "MB"));
}

export function opening() {
  againstLnav("tallow", generated("tallow"), 5);
  againstLnav("Avocado", generated("avocado"), 3);
  againstLnav("tracing", generated("tracing"), 3);
  againstLnav("Claude Code", claudeCode(), 3);
  againstLnav("pino", pino(), 3);
  againstLnav("Chatty sample with colour, repeated", repeated("chatty/logs/desktop-faults.log", "coloured.log"));
  againstLnav("Avocado server sample, repeated", repeated("avocado/server.log", "server.log"));
  const small = Array.from({ length: RUNS }, () => [
    summary(fixture("tallow/faults.log")).ms,
    runProcess([process.execPath, "-e", "0"], env).ms,
  ]);
  report(
    "summary, 27 kB",
    `${ms(median(small.map(([ours]) => ours)))}, bare Node ${ms(median(small.map(([, bare]) => bare)))}`,
  );
}
