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

/** The value that would stand at `rank` if they were sorted, found in linear time. It reorders them. */
function select(values: Float64Array, rank: number): number {
  for (let low = 0, high = values.length - 1; low < high; ) {
    // A pivot at random, so that no order of a log is slow.
    const pivot = values[low + Math.floor(Math.random() * (high - low + 1))];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const value = values[left];
      values[left++] = values[right];
      values[right--] = value;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
  return values[rank];
}

/** Percentiles are by nearest rank: always a value that occurred. A typed array is reordered. */
export function durationFigures(durations: Float64Array | readonly number[]): DurationFigures {
  const values = durations instanceof Float64Array ? durations : new Float64Array(durations);
  const timed = values.length;
  if (timed === 0) return { timed, totalMs: null, minMs: null, avgMs: null, p50Ms: null, p95Ms: null, maxMs: null };
  let total = 0;
  let minMs = values[0];
  let maxMs = values[0];
  for (let at = 0; at < timed; at++) {
    total += values[at];
    minMs = Math.min(minMs, values[at]);
    maxMs = Math.max(maxMs, values[at]);
  }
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
