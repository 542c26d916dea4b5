import type { SourceStatus } from "../../shared/protocol.ts";

// Each notice has a window ask and draw again, with time that reading the source or taking input could use.

export const FRAME_MS = 16;
const FLOOD_MS = 80;
const PROGRESS_MS = 250;
/** More than fit in a window, so that nobody can be reading them as they come. */
const FLOOD_ROWS = 200;

/** How long after telling a window of `before` it is worth telling it of `now`. */
export function noticeInterval(before: SourceStatus[], now: SourceStatus[]): number {
  const isAsBefore = ({ id, phase }: SourceStatus, at: number): boolean =>
    id === before[at].id && phase === before[at].phase;
  if (now.length !== before.length || !now.every(isAsBefore)) return FRAME_MS;
  const intervals = now.flatMap(({ phase, events }, at) => {
    const shown = before[at].events;
    if (phase === "indexing") return shown > 0 ? PROGRESS_MS : FRAME_MS;
    if (events === shown) return [];
    return events - shown > FLOOD_ROWS ? FLOOD_MS : FRAME_MS;
  });
  return intervals.length > 0 ? Math.min(...intervals) : FRAME_MS;
}
