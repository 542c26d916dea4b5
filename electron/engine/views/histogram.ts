import { LEVEL_NAMES } from "../../../shared/model/level.ts";
import { DAY_MS } from "../../../shared/model/units.ts";
import type { HistogramData } from "../../../shared/protocol.ts";
import type { Lane } from "./lane.ts";

const SECOND = 1000;
const STEPS = [
  1,
  2,
  5,
  10,
  20,
  50,
  100,
  200,
  500,
  ...[1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200].map((seconds) => seconds * SECOND),
  DAY_MS,
];
const WANTED_BARS = 110;
/** Room for a followed log to grow into before its events must be counted again in wider bars. */
const MAX_BARS = 170;
const LEVELS = LEVEL_NAMES.length + 1;
const SAMPLES = 500;
/** The newest rows may yet change, so they are counted afresh each time. */
const UNSETTLED_ROWS = 64;
const ROWS_AT_ONCE = 1 << 20;

/** The span of the lanes' times, without the odd date that is years off and would squash all else into one bar. */
function spanOf(lanes: readonly Lane[]): [from: number, to: number] | undefined {
  const times = lanes.flatMap((lane) => {
    const spread = Array.from({ length: Math.min(lane.count, SAMPLES) }, (_, at) =>
      lane.count <= SAMPLES ? at : Math.round((at * (lane.count - 1)) / (SAMPLES - 1)),
    );
    const ends = lane.count <= SAMPLES ? [] : Array.from({ length: 20 }, (_, at) => [at, lane.count - 1 - at]).flat();
    const sampled = [...spread, ...ends]
      .map((position) => lane.events.time[lane.rowAt(position)])
      .filter((time) => time >= 0)
      .sort((a, b) => a - b);
    const [low, high] = [sampled[Math.floor(sampled.length * 0.02)], sampled[Math.ceil(sampled.length * 0.98) - 1]];
    const reach = Math.max((high - low) * 100, 365 * DAY_MS);
    return sampled.filter((time) => time >= low - reach && time <= high + reach);
  });
  return times.length === 0 ? undefined : [Math.min(...times), Math.max(...times)];
}

/** Counts a view's events by time and level, adding only the new ones as it grows. */
export class Histogram {
  readonly #lanes: readonly Lane[];
  #start = 0;
  #stepMs = 0;
  #counts = new Uint32Array(MAX_BARS * LEVELS);
  /** How many of each lane's rows `#counts` holds. */
  #counted: number[];

  constructor(lanes: readonly Lane[]) {
    this.#lanes = lanes;
    this.#counted = lanes.map(() => 0);
  }

  forgetFrom(unchanged: readonly number[]): void {
    if (unchanged.some((count, at) => count < this.#counted[at])) this.#stepMs = 0;
  }

  /** Counts a moment's worth of the rows that are not counted yet, and says whether more are left. */
  countMore(): boolean {
    const span = spanOf(this.#lanes);
    if (!span) {
      this.#stepMs = 0;
      return false;
    }
    const [from, to] = span;
    if (from < this.#start || to >= this.#start + this.#stepMs * MAX_BARS) {
      const least = (to - from) / WANTED_BARS;
      this.#stepMs = STEPS.find((step) => step >= least) ?? Math.ceil(least / DAY_MS) * DAY_MS;
      this.#start = Math.floor(from / this.#stepMs) * this.#stepMs;
      this.#counts.fill(0);
      this.#counted.fill(0);
    }
    let room = ROWS_AT_ONCE;
    for (const [at, lane] of this.#lanes.entries()) {
      const counted = this.#counted[at];
      this.#counted[at] += Math.min(room, Math.max(0, lane.count - UNSETTLED_ROWS - counted));
      this.#count(this.#counts, lane, counted, this.#counted[at]);
      room -= this.#counted[at] - counted;
    }
    return room === 0;
  }

  /** For when `countMore` has just left no more. */
  get data(): HistogramData | null {
    if (this.#stepMs === 0) return null;
    const counts = this.#counts.slice();
    for (const [at, lane] of this.#lanes.entries()) this.#count(counts, lane, this.#counted[at], lane.count);
    const length = Math.floor(counts.findLastIndex((count) => count > 0) / LEVELS) + 1;
    return {
      start: this.#start,
      stepMs: this.#stepMs,
      bars: Array.from({ length }, (_, bar) => [...counts.subarray(bar * LEVELS, (bar + 1) * LEVELS)]),
    };
  }

  #count(counts: Uint32Array, { events: { time, level }, rows, firstRow }: Lane, from: number, to: number): void {
    const start = this.#start;
    const stepMs = this.#stepMs;
    for (let position = from; position < to; position++) {
      const row = rows ? rows[position] : firstRow + position;
      const bar = (time[row] - start) / stepMs;
      if (bar >= 0 && bar < MAX_BARS) counts[(bar | 0) * LEVELS + level[row]]++;
    }
  }
}
