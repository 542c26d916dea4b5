import { CLI } from "../support/scratch.ts";
import { env, generated, MEGABYTES, pino, repeated } from "./inputs.ts";
import { inTurns, ms, report, runProcess } from "./measure.ts";

const RUNS = 5;
const MAX_RATIO = 1.5;

function againstSummary(what: string, { path }: { path: string }, isHeld: boolean) {
  const time = (command: string) => () => runProcess([process.execPath, CLI, command, path, "--json"], env);
  const [doctor, summary] = inTurns(RUNS, time("doctor"), time("summary"));
  report(
    `doctor, ${MEGABYTES} MB ${what}`,
    `${ms(doctor)}, summary ${ms(summary)}: ${(doctor / summary).toFixed(2)}x`,
    isHeld ? { text: `at most ${MAX_RATIO}x`, isMet: doctor <= summary * MAX_RATIO } : undefined,
  );
}

export function diagnosing() {
  for (const format of ["tallow", "avocado", "tracing"]) againstSummary(format, generated(format), true);
  againstSummary("pino", pino(), false);
  againstSummary("Chatty faults, repeated", repeated("chatty/logs/desktop-faults.log", "coloured.log"), false);
  againstSummary("Avocado server faults, repeated", repeated("avocado/server.log", "server.log"), false);
}
