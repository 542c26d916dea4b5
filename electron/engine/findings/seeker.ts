import type { EventIndex } from "../../../shared/model/event-index.ts";
import { Level } from "../../../shared/model/level.ts";
import type { Row } from "../../../shared/model/tables.ts";
import { fullMask, sieveIds, UNDECIDED } from "../../../shared/query/sieves.ts";
import type { Rule } from "../../../shared/rules/rule.ts";
import { Pace } from "../pace.ts";
import type { Store } from "../sources/store.ts";
import { inOrder } from "../workers/pool.ts";

const BATCHES_AHEAD = 8;

type Seeks = NonNullable<Rule["seeks"]>;

/** Whatever its kind, a warning or an error may quote anything. */
function markWarnings(mask: Uint8Array, levels: Uint8Array): void {
  for (let at = 0; at < mask.length; at++) if (levels[at] >= Level.Warn) mask[at] = 1;
}

/** The rows of one index whose text has what any rule seeks. Each record is read once, however often the rules run. */
export class Seeker {
  readonly #store: Store;
  readonly #index: EventIndex;
  readonly #seeks: Seeks[];
  #rows: Row[] = [];
  #checkedTo: Row = 0;

  constructor(store: Store, seeks: Seeks[]) {
    this.#store = store;
    this.#index = store.index;
    this.#seeks = seeks;
  }

  async matches(): Promise<readonly Row[]> {
    // The last records may still be being written, so they are read again.
    const from = Math.max(0, Math.min(this.#checkedTo, this.#index.events.length) - 2);
    this.#rows = this.#rows.filter((row) => row < from);
    const pace = new Pace();
    for await (const { first, mask } of inOrder(this.#batches(from), BATCHES_AHEAD)) {
      for (let at = mask.indexOf(1); at >= 0; at = mask.indexOf(1, at + 1)) this.#rows.push(first + at);
      this.#checkedTo = first + mask.length;
      if (pace.isPauseDue) await pace.pause();
    }
    return this.#rows;
  }

  *#batches(from: Row): Generator<Promise<{ first: Row; mask: Uint8Array }>> {
    const store = this.#store;
    const { events, symbols } = this.#index;
    const phrases = this.#seeks.flatMap(({ phrase }) => phrase ?? []);
    const isSought = (kind: number): boolean => this.#seeks.some(({ isIn }) => isIn(symbols.texts[kind], store.format));
    const { length } = events;
    const verdicts = new Uint8Array(symbols.texts.length).fill(UNDECIDED);
    for (let first = from; store.index === this.#index && first < Math.min(length, events.length); ) {
      const batch = { first, mask: fullMask(Math.min(length, store.batchEnd(first)) - first) };
      sieveIds(batch.mask, events.kind.subarray(first), verdicts, isSought);
      markWarnings(batch.mask, events.level.subarray(first));
      yield batch.mask.includes(1)
        ? store.test({ type: "leak", phrases }, first, batch.mask, "any").then(() => batch)
        : Promise.resolve(batch);
      first += batch.mask.length;
    }
  }
}
