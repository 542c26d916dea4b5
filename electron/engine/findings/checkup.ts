import { setTimeout } from "node:timers/promises";
import { messageOf } from "../../../shared/model/limits.ts";
import type { Source } from "../sources/source.ts";
import type { Diagnosis } from "./diagnosis.ts";
import { Examiner } from "./examiner.ts";

/** While a source keeps changing, the rules rest this many times as long as they last took. */
const REST_FACTOR = 8;
const MIN_REST_MS = 100;

/** Keeps the findings of one source up to date, for as long as someone asks for them. */
export class Checkup {
  readonly source: Source;
  error: string | null = null;
  readonly #onChange: () => void;
  #examiner: Examiner | undefined;
  #diagnosis: Diagnosis | undefined;
  #revision = -1;
  #restUntil = 0;
  #running: Promise<void> | undefined;

  constructor(source: Source, onChange: () => void) {
    this.source = source;
    this.#onChange = onChange;
  }

  /** The latest, which may be a little behind the source. */
  get diagnosis(): Diagnosis | undefined {
    return this.#diagnosis?.index === this.source.store?.index ? this.#diagnosis : undefined;
  }

  /** Resolves when the rules have been through what the source held at the time of the call. */
  async update(): Promise<void> {
    const wanted = this.source.revision;
    while (this.#revision < wanted && this.source.store) {
      this.#running ??= this.#run().finally(() => {
        this.#running = undefined;
      });
      await this.#running;
    }
  }

  async #run(): Promise<void> {
    if (this.#restUntil > performance.now()) await setTimeout(this.#restUntil - performance.now());
    const { store, revision } = this.source;
    if (!store) return;
    const isFirstRun = this.#diagnosis === undefined;
    const startedAt = performance.now();
    const examiner = this.#examiner?.index === store.index ? this.#examiner : new Examiner(store);
    this.#examiner = examiner;
    try {
      const diagnosis = await examiner.examine();
      if (!diagnosis) return;
      this.#diagnosis = diagnosis;
      this.error = null;
    } catch (error) {
      // A file that was closed under the rules is no fault of theirs.
      if (this.source.store?.index !== examiner.index) return;
      this.error = messageOf(error);
    }
    this.#revision = revision;
    // The first run read all the text, which says nothing of how long the next will take.
    const restMs = isFirstRun ? 0 : (performance.now() - startedAt) * REST_FACTOR;
    this.#restUntil = performance.now() + Math.max(MIN_REST_MS, restMs);
    this.#onChange();
  }
}
