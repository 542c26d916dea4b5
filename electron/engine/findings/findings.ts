import type { Comparison, FindingsApi, FindingsPage, Side } from "../../../shared/findings.ts";
import { InputError } from "../../../shared/model/limits.ts";
import type { SourceId } from "../../../shared/protocol.ts";
import type { Severity } from "../../../shared/rules/rule.ts";
import type { Engine } from "../engine.ts";
import { paced } from "../pace.ts";
import { rootOf } from "../pages/conversations.ts";
import { evidenceRow, findingRow } from "../pages/findings.ts";
import type { Reader } from "../pages/reader.ts";
import { Checkup } from "./checkup.ts";
import { compareSides, type Examined } from "./compare.ts";
import type { Diagnosis } from "./diagnosis.ts";

/** One caller's findings. The rules run only on the sources that it asks about. */
export class Findings implements FindingsApi {
  readonly #engine: Engine;
  readonly #readerOf: (source: SourceId) => Reader | undefined;
  readonly #onChange: () => void;
  readonly #checkups = new Map<SourceId, Checkup>();

  constructor(engine: Engine, readerOf: (source: SourceId) => Reader | undefined, onChange: () => void) {
    this.#engine = engine;
    this.#readerOf = readerOf;
    this.#onChange = onChange;
  }

  latest(source: SourceId): Diagnosis | undefined {
    return this.#checkups.get(source)?.diagnosis;
  }

  sourcesChanged(): void {
    for (const [id, { source }] of this.#checkups)
      if (this.#engine.sources.get(id) !== source) this.#checkups.delete(id);
  }

  /** Waits for the rules, and throws if they could not read the source. */
  async diagnose(source: SourceId): Promise<Diagnosis | undefined> {
    const checkup = this.#checkupOf(source);
    await checkup?.update();
    if (checkup?.error) throw new InputError(checkup.error);
    return checkup?.diagnosis;
  }

  findings(source: SourceId, severities: Severity[], count: number): FindingsPage {
    const checkup = this.#checkupOf(source);
    const reader = this.#readerOf(source);
    // Until the end is read, an open call may have its result further on.
    if (checkup?.source.status.phase !== "indexing") void checkup?.update();
    const all = checkup?.diagnosis?.findings ?? [];
    const counts = { notice: 0, warn: 0, error: 0 };
    for (const { rule } of all) counts[rule.severity]++;
    const wanted = all.filter(({ rule }) => severities.includes(rule.severity));
    return {
      total: wanted.length,
      start: 0,
      items: reader ? wanted.slice(0, count).map((finding) => findingRow(reader, finding, evidenceRow)) : [],
      counts,
      isReady: checkup?.diagnosis !== undefined,
      error: checkup?.error ?? null,
    };
  }

  async compare(before: Side, after: Side): Promise<Comparison | null> {
    await Promise.all([this.diagnose(before.source), this.diagnose(after.source)]);
    return this.#engine.whileStill([before.source, after.source], async () => {
      const [first, second] = [this.#examined(before), this.#examined(after)];
      if (!first || !second) return null;
      const isOpen = (): boolean => [first, second].every(({ reader }) => this.#readerOf(reader.source) === reader);
      return (await paced(compareSides(first, second), isOpen)) ?? null;
    });
  }

  #examined(side: Side): Examined | undefined {
    const reader = this.#readerOf(side.source);
    const diagnosis = this.latest(side.source);
    if (!reader || !diagnosis) return undefined;
    if (!("conversation" in side)) return { reader, diagnosis };
    const root = rootOf(reader, side);
    return root === undefined ? undefined : { reader, diagnosis, root };
  }

  #checkupOf(id: SourceId): Checkup | undefined {
    const source = this.#engine.sources.get(id);
    if (source && !this.#checkups.has(id)) this.#checkups.set(id, new Checkup(source, this.#onChange));
    return this.#checkups.get(id);
  }
}
