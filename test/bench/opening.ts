import { writeFileSync } from "node:fs";
import { CLI, fixture, scratchFile } from "../support/scratch.ts";
import { claudeCode, env, generated, MEGABYTES, pino, repeated } from "./inputs.ts";
import { atLeast, inTurns, ms, report, runProcess, under } from "./measure.ts";

const RUNS = 5;
const TELL_MEMORY = scratchFile("tell-memory.cjs");
writeFileSync(TELL_MEMORY, 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));');

function summary(path: string, options = {}) {
  return runProcess([process.execPath, CLI, "summary", path, "--json"], env, options);
}

/** Checks the count of records on the way. */
export function peakMemory({ path, records }: { path: string; records: number }) {
  const { stdout, stderr, ms } = runProcess(
    [process.execPath, "--require", TELL_MEMORY, CLI, "summary", path, "--json"],
    env,
  );
  if (records > 0 && JSON.parse(stdout).records !== records) throw new Error(`${path}: the count is wrong`);
  return { bytes: Number(stderr.trimEnd().split("\n").at(-1)) * 1024, ms };
}

function againstLnav(what: string, input: { path: string; records: number }, least?: number) {
  const megabytes = peakMemory(input).bytes / 1e6;
  const [ours, again, theirs] = inTurns(
    RUNS,
    () => summary(input.path),
    () => summary(input.path, { isCached: true }),
    () => runProcess(["lnav", "-n", "-q", input.path], env),
  );
  report(
    `summary, ${MEGABYTES} MB ${what}`,
    `${ms(ours)}, lnav ${ms(theirs)}: ${(theirs / ours).toFixed(1)}x`,
    least && atLeast(theirs / ours, least),
  );
  report("  again, from the cached index", `${ms(again)}: ${(theirs / again).toFixed(1)}x`);
  report("  peak memory", `${Math.round(megabytes)} MB`, under(megabytes, 350, "MB"));
}

export function opening() {
  againstLnav("tallow", generated("tallow"), 6);
  againstLnav("Avocado", generated("avocado"), 4);
  againstLnav("tracing", generated("tracing"), 4);
  againstLnav("Claude Code", claudeCode(), 3);
  againstLnav("pino", pino(), 3);
  againstLnav("Chatty sample with colour, repeated", repeated("chatty/logs/desktop-faults.log", "coloured.log"));
  againstLnav("Avocado server sample, repeated", repeated("avocado/server.log", "server.log"));
  againstLnav("pino-pretty sample, repeated", repeated("avocado/server-pretty.log", "pino-pretty.log"));
  againstLnav("pretty tracing sample, repeated", repeated("chatty/logs/desktop-faults.pretty.log", "pretty.log"));
  const [small, bare] = inTurns(
    RUNS,
    () => summary(fixture("tallow/faults.log")),
    () => runProcess([process.execPath, "-e", "0"], env),
  );
  report("summary, 27 kB", `${ms(small)}, bare Node ${ms(bare)}`);
}
