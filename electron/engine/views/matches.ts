import type { EventIndex } from "../../../shared/model/event-index.ts";
import { messageOf } from "../../../shared/model/limits.ts";
import { bisect, Positions } from "../../../shared/model/table.ts";
import type { Row } from "../../../shared/model/tables.ts";
import { isEmpty } from "../../../shared/query/parse.ts";
import { type Plan, planQuery, readsRecords } from "../../../shared/query/plan.ts";
import { copyOf, fullMask, gather, type Mask, subtract } from "../../../shared/query/sieves.ts";
import type { Query, Sought } from "../../../shared/query/syntax.ts";
import { Pace } from "../pace.ts";
import type { Source } from "../sources/source.ts";
import type { Store } from "../sources/store.ts";
import { inOrder } from "../workers/pool.ts";
import { testMasked } from "./masked-test.ts";

const COLUMN_BATCH_ROWS = 1 << 16;
const BATCHES_AHEAD = 8;
const FIRST_NOTICE_MS = 20;
const NOTICE_INTERVAL_MS = 200;

type TermTest = (term: Sought, first: Row, mask: Mask) => Promise<void>;

/** Clears the entries of `mask` whose rows do not match. Each part is tried only on the rows still in question. */
async function sift(plan: Plan, test: TermTest, first: Row, mask: Mask): Promise<void> {
  if (plan.type === "columns") plan.sieve(mask, first);
  else if (plan.type === "records") {
    if (mask.includes(1)) await test(plan.term, first, mask);
  } else if (plan.type === "and") {
    for (const part of plan.parts) await sift(part, test, first, mask);
  } else {
    const unmatched = copyOf(mask);
    for (const part of "parts" in plan ? plan.parts : [plan.part]) {
      const matched = copyOf(unmatched);
      await sift(part, test, first, matched);
      subtract(unmatched, matched);
    }
    if (plan.type === "not") mask.set(unmatched);
    else subtract(mask, unmatched);
  }
}

/** The rows of one source that match a query, kept up to date as the source grows. */
export class Matches {
  readonly source: Source;
  error: string | null = null;
  readonly #query: Query;
  readonly #isEverything: boolean;
  readonly #isMasked: boolean;
  readonly #now: number;
  readonly #onChange: () => void;
  readonly #rows = new Positions();
  /** The index that the rows and the plan are for. */
  #index: EventIndex | undefined;
  #plan: Plan | undefined;
  #checkedTo: Row = 0;
  #unchangedTo: Row = 0;
  #revisionsSeen = 0;
  #running: Promise<void> | undefined;
  #isCancelled = false;

  constructor(source: Source, query: Query, now: number, onChange: () => void, isMasked: boolean) {
    this.#isMasked = isMasked;
    this.source = source;
    this.#query = query;
    this.#isEverything = isEmpty(query);
    this.#now = now;
    this.#onChange = onChange;
  }

  get count(): number {
    this.#dropOutdated();
    return this.#isEverything ? this.#sourceRows : this.#rows.length;
  }

  /** Undefined where every row matches. They hold until the search goes on. */
  get rows(): Uint32Array | undefined {
    this.#dropOutdated();
    return this.#isEverything ? undefined : this.#rows.all;
  }

  /** From 0 to 1. */
  get progress(): number {
    this.#dropOutdated();
    return this.error !== null || this.#sourceRows === 0 ? 1 : this.#checkedTo / this.#sourceRows;
  }

  /** How many of the first matches have stayed as they were since this was last asked. */
  takeUnchanged(): number {
    this.#dropOutdated();
    const unchanged = this.positionOf(this.#unchangedTo);
    this.#unchangedTo = this.#checkedTo;
    return unchanged;
  }

  rowAt(position: number): Row {
    return this.#isEverything ? position : this.#rows.at[position];
  }

  /** How many matches come before a row. */
  positionOf(row: Row): number {
    return bisect(this.count, (position) => this.rowAt(position) >= row);
  }

  /** Resolves when every row has been checked, or the search has failed or been cancelled. */
  update(): Promise<void> {
    if (this.progress < 1) this.#running ??= this.#run();
    return this.#running ?? Promise.resolve();
  }

  cancel(): void {
    this.#isCancelled = true;
  }

  get #sourceRows(): number {
    return this.source.store?.index.events.length ?? 0;
  }

  /** Forgets the verdicts on rows that have changed since. */
  #dropOutdated(): void {
    const index = this.source.store?.index;
    let validTo = this.#checkedTo;
    if (index !== this.#index) {
      this.#index = index;
      this.#plan = undefined;
      this.error = null;
      this.#revisionsSeen = index?.revisions.length ?? 0;
      validTo = 0;
    }
    while (index && this.#revisionsSeen < index.revisions.length)
      validTo = Math.min(validTo, index.revisions.at[this.#revisionsSeen++]);
    this.#unchangedTo = Math.min(this.#unchangedTo, validTo);
    if (this.#isEverything) this.#checkedTo = this.#sourceRows;
    if (this.#isEverything || validTo === this.#checkedTo) return;
    this.#checkedTo = validTo;
    this.#rows.length = bisect(this.#rows.length, (position) => this.#rows.at[position] >= validTo);
  }

  async #run(): Promise<void> {
    // Lets `update` store the promise before the work can end.
    await Promise.resolve();
    while (!this.#isCancelled && this.progress < 1) {
      const store = this.source.store as Store;
      const { index } = store;
      try {
        await this.#checkOnward(store);
      } catch (error) {
        // A file that was closed under the search is no fault of the query.
        if (this.source.store?.index === index) this.error = messageOf(error);
      }
    }
    this.#running = undefined;
    this.#onChange();
  }

  async #checkOnward(store: Store): Promise<void> {
    const { index } = store;
    this.#plan ??= planQuery(this.#query, store, this.#now);
    const startedAt = performance.now();
    const pace = new Pace();
    let tellAt = startedAt + NOTICE_INTERVAL_MS;
    const ahead = readsRecords(this.#plan) ? BATCHES_AHEAD : 1;
    for await (const { first, mask, revisions } of inOrder(this.#batches(this.#plan, store, index), ahead)) {
      this.#dropOutdated();
      const wasRevised = index.revisions.all.subarray(revisions).some((row) => row < first + mask.length);
      if (this.#isCancelled || this.#index !== index || this.#checkedTo !== first || wasRevised) return;
      this.#rows.reserve(index.events.length);
      const hadNone = this.#rows.length === 0;
      this.#rows.length = gather(mask, first, this.#rows.at, this.#rows.length);
      this.#checkedTo = first + mask.length;
      // Each notice makes a window draw, with time that the search could use. Only the first matches cannot wait.
      if (hadNone && this.#rows.length > 0) tellAt = Math.min(tellAt, startedAt + FIRST_NOTICE_MS);
      if (!pace.isPauseDue) continue;
      if (performance.now() >= tellAt) {
        tellAt = performance.now() + NOTICE_INTERVAL_MS;
        this.#onChange();
      }
      await pace.pause();
    }
  }

  *#batches(
    plan: Plan,
    store: Store,
    index: EventIndex,
  ): Generator<Promise<{ first: Row; mask: Mask; revisions: number }>> {
    const test: TermTest = (term, ...batch) =>
      this.#isMasked ? testMasked(store, term, ...batch) : store.test(term, ...batch);
    for (let first = this.#checkedTo; store.index === index && first < index.events.length; ) {
      const end = readsRecords(plan) ? store.batchEnd(first) : Math.min(first + COLUMN_BATCH_ROWS, index.events.length);
      const batch = { first, mask: fullMask(end - first), revisions: index.revisions.length };
      yield sift(plan, test, first, batch.mask).then(() => batch);
      first = end;
    }
  }
}
