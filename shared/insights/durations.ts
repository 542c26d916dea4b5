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

/** Moves the values below `limit` to the front, and counts them. It has no branch for the processor to guess wrong. */
function partition(values: Float64Array, limit: number, orEqual: boolean): number {
  let below = 0;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    values[at] = values[below];
    values[below] = value;
    below += Number(orEqual ? value <= limit : value < limit);
  }
  return below;
}

/** The value that would stand at `rank` if they were sorted, found in linear time. Smaller ones are moved before it. */
function select(values: Float64Array, rank: number): number {
  // A pivot at random, so that no order of a log is slow.
  const pivot = values[Math.floor(Math.random() * values.length)];
  const below = partition(values, pivot, false);
  if (rank < below) return select(values.subarray(0, below), rank);
  if (below > 0) return select(values.subarray(below), rank - below);
  const least = partition(values, pivot, true);
  return rank < least ? pivot : select(values.subarray(least), rank - least);
}

/** Code after a long loop would make V8 compile it again and again, so this one has a function to itself. */
function sumAndRange(values: Float64Array): { total: number; minMs: number; maxMs: number } {
  const figures = { total: 0, minMs: values[0], maxMs: values[0] };
  for (let at = 0; at < values.length; at++) {
    figures.total += values[at];
    if (values[at] < figures.minMs) figures.minMs = values[at];
    if (values[at] > figures.maxMs) figures.maxMs = values[at];
  }
  return figures;
}

/** Percentiles are by nearest rank: always a value that occurred. None may be NaN. A typed array is reordered. */
export function durationFigures(durations: Float64Array | readonly number[]): DurationFigures {
  const values = durations instanceof Float64Array ? durations : new Float64Array(durations);
  const timed = values.length;
  if (timed === 0) return { timed, totalMs: null, minMs: null, avgMs: null, p50Ms: null, p95Ms: null, maxMs: null };
  const { total, minMs, maxMs } = sumAndRange(values);
  const [p50, p95] = [50, 95].map((percent) => Math.ceil((percent * timed) / 100) - 1);
  return {
    timed,
    // Logs keep microseconds at most; anything finer is the noise of adding.
    totalMs: Math.round(total * 1000) / 1000,
    minMs,
    avgMs: Math.round(total / timed),
    p50Ms: select(values, p50),
    p95Ms: select(values.subarray(p50), p95 - p50),
    maxMs,
  };
}

/** Where each band of a distribution begins. All tools share them, so that their shapes can be compared. */
export const BAND_STARTS_MS = [0, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000];

export function bandOf(durationMs: number): number {
  let band = 0;
  while (durationMs >= BAND_STARTS_MS[band + 1]) band++;
  return band;
}
