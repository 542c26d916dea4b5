import { Status, StepFlag, StepKind } from "../../shared/model/step.ts";
import type { TraceShape } from "../../shared/protocol.ts";
import { hasChildren } from "./tree.ts";

/** Where each step's bar starts and ends, from 0 to 1 across the track. */
export interface Waterfall {
  from: Float64Array;
  to: Float64Array;
  /** What the whole track stands for, where one scale holds for all rows. */
  spanMs: number | null;
}

/** Whether the track spans each top-level step on its own, or the whole conversation. */
export type Scale = "turn" | "whole";

/** The last moment that the trace knows of. */
export function latestTime({ starts, durations }: TraceShape): number {
  let latest = Number.NEGATIVE_INFINITY;
  for (let position = 0; position < starts.length; position++)
    latest = Math.max(latest, starts[position] + (durations[position] || 0) || latest);
  return latest;
}

export function isOpen({ flags }: TraceShape, position: number): boolean {
  return (flags[position] & StepFlag.Open) !== 0;
}

/** An open step reaches to `now`. One that was cut off reaches as far as anything in its parent does. */
function placeByTime(shape: TraceShape, parents: Int32Array, now: number): [from: Float64Array, to: Float64Array] {
  const { starts, durations, statuses } = shape;
  const to = starts.map((start, position) =>
    isOpen(shape, position) ? Math.max(start, now) : start + (durations[position] || 0),
  );
  const lacksEnd = (position: number): boolean => Number.isNaN(durations[position]) && !isOpen(shape, position);
  for (let position = to.length - 1; position > 0; position--) {
    if (lacksEnd(parents[position])) to[parents[position]] = Math.max(to[parents[position]], to[position]);
  }
  for (let position = 1; position < to.length; position++) {
    if (lacksEnd(position) && statuses[position] === Status.Unfinished && parents[position] > 0)
      to[position] = Math.max(to[position], to[parents[position]]);
  }
  return [starts.slice(), to];
}

/** The least that a step with no duration gets, as a share of its turn. */
const UNTIMED_SHARE = 0.03;

/** Steps follow one another. Those with no duration share what is left of their turn. */
function placeByOrder(shape: TraceShape, parents: Int32Array): [from: Float64Array, to: Float64Array] {
  const { durations, kinds } = shape;
  const takesTime = (position: number): boolean =>
    !hasChildren(shape, position) && (kinds[position] !== StepKind.Message || durations[position] >= 0);
  const from = new Float64Array(durations.length);
  const to = new Float64Array(durations.length);
  let cursor = 0;
  for (const [first, end] of turnsOf(shape)) {
    let timed = 0;
    let untimed = 0;
    for (let position = first; position < end; position++) {
      if (!takesTime(position)) continue;
      if (Number.isNaN(durations[position])) untimed++;
      else timed += durations[position];
    }
    const whole = Math.max(durations[first] || 0, timed) || 1000;
    const slot = Math.max((whole - timed) / untimed, whole * UNTIMED_SHARE);
    for (let position = first; position < end; position++) {
      from[position] = cursor;
      if (takesTime(position)) cursor += Number.isNaN(durations[position]) ? slot : durations[position];
      to[position] = cursor;
    }
    cursor = to[first] = Math.max(cursor, from[first] + whole);
  }
  for (let position = to.length - 1; position > 0; position--)
    to[parents[position]] = Math.max(to[parents[position]], to[position]);
  return [from, to];
}

/** The positions that each top-level step and all below it take up. */
function* turnsOf({ depths }: TraceShape): Generator<[first: number, end: number]> {
  for (let first = 1, end = 2; first < depths.length; first = end++) {
    while (depths[end] > 1) end++;
    yield [first, end];
  }
}

export function layOut(shape: TraceShape, parents: Int32Array, scale: Scale, now: number): Waterfall {
  const [from, to] = shape.isTimed ? placeByTime(shape, parents, now) : placeByOrder(shape, parents);
  let span = 0;
  for (const [first, end] of scale === "turn" ? turnsOf(shape) : [[1, from.length]]) {
    let low = Number.POSITIVE_INFINITY;
    let high = Number.NEGATIVE_INFINITY;
    for (let position = first; position < end; position++) {
      low = Math.min(low, from[position]);
      high = Math.max(high, to[position]);
    }
    span = high - low;
    for (let position = first; position < end; position++) {
      from[position] = (from[position] - low) / (span || 1);
      to[position] = (to[position] - low) / (span || 1);
    }
  }
  return { from, to, spanMs: shape.isTimed && scale === "whole" ? span : null };
}

/** The part of the track that is in sight. */
export interface Zoom {
  from: number;
  to: number;
}

export const WHOLE_TRACK: Zoom = { from: 0, to: 1 };
const MIN_ZOOM_SPAN = 1e-7;

export function zoomTo(from: number, to: number): Zoom {
  const span = Math.max(MIN_ZOOM_SPAN, Math.min(1, to - from));
  const start = Math.max(0, Math.min(1 - span, from));
  return { from: start, to: start + span };
}

/** `around` is the point that stays still, from 0 to 1 across what is in sight. */
export function zoomBy({ from, to }: Zoom, factor: number, around = 0.5): Zoom {
  const fixed = from + (to - from) * around;
  const span = Math.max(MIN_ZOOM_SPAN, (to - from) / factor);
  return zoomTo(fixed - span * around, fixed + span * (1 - around));
}

export function panBy({ from, to }: Zoom, share: number): Zoom {
  return zoomTo(from + (to - from) * share, to + (to - from) * share);
}
