import { setImmediate } from "node:timers/promises";
import type { Work } from "../../shared/model/work.ts";

const SLICE_MS = 8;

/** Tells long work when to let the thread's other answers through. */
export class Pace {
  #pauseAt = performance.now() + SLICE_MS;

  get isPauseDue(): boolean {
    return performance.now() >= this.#pauseAt;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.#pauseAt = performance.now() + SLICE_MS;
  }
}

/** Does work a few milliseconds at a time, with other answers in between. */
export function paced<Result>(work: Work<Result>): Promise<Result>;
/** Undefined if it stops being wanted. */
export function paced<Result>(work: Work<Result>, isWanted: () => boolean): Promise<Result | undefined>;
export async function paced<Result>(work: Work<Result>, isWanted = (): boolean => true): Promise<Result | undefined> {
  for (const pace = new Pace(); isWanted(); await pace.pause()) {
    while (!pace.isPauseDue) {
      const { done, value } = work.next();
      if (done) return value;
    }
  }
  return undefined;
}
