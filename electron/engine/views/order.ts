import { Table } from "../../../shared/model/table.ts";
import type { Lane } from "./lane.ts";

/** The rows of several lanes, or of one out of file order: for each place in the view, a lane and a position in it. */
export class Order extends Table {
  lane = new Uint8Array();
  position = new Uint32Array();
}

/**
 * The time that a row is merged by. One with none goes out as soon as the row before it has, and a single wild date is
 * passed over, so that it does not hold back all that follows it.
 */
function mergeTime(lane: Lane, position: number): number {
  if (position >= lane.count) return Number.POSITIVE_INFINITY;
  const { time } = lane.events;
  const row = lane.rowAt(position);
  if (Number.isNaN(time[row])) return Number.NEGATIVE_INFINITY;
  return row + 1 < lane.events.length && time[row + 1] < time[row] ? time[row + 1] : time[row];
}

/** Merges by time, keeping each file's own order. Only what follows the first change is merged again. */
export function mergeByTime(
  order: Order,
  lanes: readonly Lane[],
  unchanged: readonly number[],
  merged: number[],
): void {
  // A row's time depends on the next one's, so the last unchanged row of a lane that changed is merged again too.
  const kept = lanes.map((lane, at) =>
    unchanged[at] === merged[at] && merged[at] === lane.count ? lane.count : Math.max(0, unchanged[at] - 1),
  );
  const firstTimed = (lane: Lane, from: number): number => {
    let position = from;
    while (mergeTime(lane, position) === Number.NEGATIVE_INFINITY && position > 0) position--;
    return mergeTime(lane, position);
  };
  const earliest = Math.min(...lanes.map((lane, at) => firstTimed(lane, kept[at])));
  while (order.length > 0) {
    const lane = order.lane[order.length - 1];
    const time = mergeTime(lanes[lane], order.position[order.length - 1]);
    if (time < earliest && time > Number.NEGATIVE_INFINITY && merged.every((count, at) => count <= kept[at])) break;
    merged[lane]--;
    order.length--;
  }

  const total = lanes.reduce((sum, { count }) => sum + count, 0);
  order.reserve(total);
  const heads = Float64Array.from(lanes, (lane, at) => mergeTime(lane, merged[at]));
  for (let place = order.length; place < total; place++) {
    let next = 0;
    for (let at = 1; at < heads.length; at++) if (heads[at] < heads[next]) next = at;
    order.lane[place] = next;
    order.position[place] = merged[next]++;
    heads[next] = mergeTime(lanes[next], merged[next]);
  }
  order.length = total;
}

/** Longest first, then those with no duration. */
export function sortByDuration(order: Order, lanes: readonly Lane[]): void {
  const total = lanes.reduce((sum, { count }) => sum + count, 0);
  // Each key is a duration's bits above a row's number, so that the runtime's own integer sort does the work.
  const keys = new BigUint64Array(total);
  const halves = new Uint32Array(keys.buffer);
  const firsts: number[] = [];
  let timed = 0;
  let untimed = total;
  for (const lane of lanes) {
    const { durationMs } = lane.events;
    const bits = new Uint32Array(durationMs.buffer);
    const first = timed + total - untimed;
    firsts.push(first);
    for (let position = 0; position < lane.count; position++) {
      const row = lane.rowAt(position);
      const key = durationMs[row] >= 0 ? timed++ : --untimed;
      halves[key * 2] = first + position;
      halves[key * 2 + 1] = ~bits[row];
    }
  }
  keys.subarray(0, timed).sort();
  keys.subarray(timed).reverse();
  order.reserve(total);
  for (let place = 0; place < total; place++) {
    let lane = lanes.length - 1;
    while (firsts[lane] > halves[place * 2]) lane--;
    order.lane[place] = lane;
    order.position[place] = halves[place * 2] - firsts[lane];
  }
  order.length = total;
}
