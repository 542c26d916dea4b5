import { setImmediate } from "node:timers/promises";
import type { Work } from "../../shared/model/work.ts";

export const SLICE_MS = 8;

/** Does work a few milliseconds at a time, with other answers in between. */
export function paced<Result>(work: Work<Result>): Promise<Result>;
/** Undefined if it stops being wanted. */
export function paced<Result>(work: Work<Result>, isWanted: () => boolean): Promise<Result | undefined>;
export async function paced<Result>(work: Work<Result>, isWanted = (): boolean => true): Promise<Result | undefined> {
  for (; isWanted(); await setImmediate()) {
    for (const pauseAt = performance.now() + SLICE_MS; performance.now() < pauseAt; ) {
      const { done, value } = work.next();
      if (done) return value;
    }
  }
  return undefined;
}
