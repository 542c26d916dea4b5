import type { EventIndex } from "../../../shared/model/event-index.ts";
import type { StepIndex } from "../../../shared/model/tables.ts";
import { rulesFor } from "../../../shared/rules/index.ts";
import type { Rule } from "../../../shared/rules/rule.ts";
import { Pace } from "../pace.ts";
import { Reader } from "../pages/reader.ts";
import type { Store } from "../sources/store.ts";
import { Diagnosis, type Finding } from "./diagnosis.ts";
import { Seeker } from "./seeker.ts";

const CLOCK_INTERVAL = 64;

/** Runs the rules over one index. Each run starts afresh, so a source that was followed gives what one opened whole does. */
export class Examiner {
  readonly index: EventIndex;
  readonly #store: Store;
  readonly #rules: Rule[];
  readonly #seeker: Seeker;
  readonly #pace = new Pace();

  constructor(store: Store) {
    this.index = store.index;
    this.#store = store;
    // Those that wait for the text come last, so that the others run meanwhile.
    this.#rules = rulesFor(store.format).sort((a, b) => Number(a.seeks !== undefined) - Number(b.seeks !== undefined));
    this.#seeker = new Seeker(
      store,
      this.#rules.flatMap(({ seeks }) => seeks ?? []),
    );
  }

  /** Undefined if the source was read anew meanwhile. */
  async examine(): Promise<Diagnosis | undefined> {
    // Occurrences are grouped by the original text: two secrets are not one for being masked alike.
    const source = new Reader(0, this.#store, true);
    const sought = this.#seeker.matches();
    const isSeekingOver = Promise.allSettled([sought]);
    const explained = new Map<string, Set<StepIndex | undefined>>();
    const findings: Finding[] = [];
    try {
      for (const rule of this.#rules) {
        const matches = rule.seeks ? await sought : [];
        if (!(await this.#breathe())) return undefined;
        const groups = new Map<string | number, Finding>();
        const skipped = explained.get(rule.id);
        let seen = 0;
        for (const occurrence of rule.find(source, matches)) {
          if (++seen % CLOCK_INTERVAL === 0 && !(await this.#breathe())) return undefined;
          if (!occurrence || skipped?.has(occurrence.step)) continue;
          const { key = "", within } = occurrence;
          const group = within === undefined ? key : `${within} ${key}`;
          const finding = groups.get(group);
          if (finding) finding.occurrences.push(occurrence);
          else groups.set(group, { rule, occurrences: [occurrence] });
        }
        for (const finding of groups.values()) findings.push(finding);
        for (const replaced of rule.replaces ?? []) {
          const steps = explained.get(replaced) ?? new Set();
          for (const { occurrences } of groups.values()) {
            for (const { step, more } of occurrences) {
              steps.add(step);
              if (more) for (const evidence of more) steps.add(evidence.step);
            }
          }
          explained.set(replaced, steps);
        }
      }
    } finally {
      await isSeekingOver;
    }
    return new Diagnosis(this.index, findings);
  }

  /** Lets a window's questions through, and says whether the work is still wanted. */
  async #breathe(): Promise<boolean> {
    if (this.#pace.isPauseDue) await this.#pace.pause();
    return this.#store.index === this.index;
  }
}
