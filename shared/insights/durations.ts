/** All but the count are unknown where nothing was timed. */
export interface DurationFigures {
  timed: number;
  totalMs: number | null;
  minMs: number | null;
  avgMs: number | null;
  p50Ms: number | null;
  p95Ms: number | null;
  maxMs: number | null;
}

/** Nearest rank: always a value that occurred. */
export function percentile(sorted: Float64Array, percent: number): number | null {
  return sorted[Math.ceil((percent * sorted.length) / 100) - 1] ?? null;
}

export function durationFigures(durations: readonly number[]): DurationFigures {
  const sorted = new Float64Array(durations).sort();
  const timed = sorted.length;
  const total = durations.reduce((sum, duration) => sum + duration, 0);
  return {
    timed,
    // Logs keep microseconds at most; anything finer is the noise of adding.
    totalMs: timed === 0 ? null : Math.round(total * 1000) / 1000,
    minMs: sorted[0] ?? null,
    avgMs: timed === 0 ? null : Math.round(total / timed),
    p50Ms: percentile(sorted, 50),
    p95Ms: percentile(sorted, 95),
    maxMs: sorted.at(-1) ?? null,
  };
}

/** Where each band of a distribution begins. All tools share them, so that their shapes can be compared. */
export const BAND_STARTS_MS = [0, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000];

export function bandOf(durationMs: number): number {
  let band = 0;
  while (durationMs >= BAND_STARTS_MS[band + 1]) band++;
  return band;
}
