import { safe } from "../../shared/model/inert.ts";

/** Shorter work is over before anyone wonders. */
const FIRST_SHOWN_MS = 400;
const INTERVAL_MS = 100;

let isShown = false;

/** Before anything else is written. */
export function clearProgress(): void {
  if (isShown) process.stderr.write("\r\x1b[K");
  isShown = false;
}

process.on("exit", clearProgress);

/** Keeps one line of a terminal up to date while work goes on. `share` is from 0 to 1, or undefined if not known. */
export async function withProgress<Result>(what: string, work: Promise<Result>, share?: () => number): Promise<Result> {
  const startedAt = performance.now();
  const timer = setInterval(() => {
    const elapsedMs = performance.now() - startedAt;
    const { isTTY, columns } = process.stderr;
    if (elapsedMs < FIRST_SHOWN_MS || !isTTY || process.env.TERM === "dumb") return;
    const figure = share ? `${Math.floor(share() * 100)}%` : `${Math.floor(elapsedMs / 1000)} s`;
    // A line that wraps could not be taken back.
    process.stderr.write(`\r${safe(what).slice(0, (columns || 80) - 10)}… ${figure}\x1b[K`);
    isShown = true;
  }, INTERVAL_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
    clearProgress();
  }
}
