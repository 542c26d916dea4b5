import type { Query } from "../../../shared/query/syntax.ts";
import type { Source } from "../sources/source.ts";
import { Matches } from "./matches.ts";

/** One query over several sources. It starts at once. */
export class Search {
  readonly matches: readonly Matches[];

  constructor(sources: readonly Source[], query: Query, onChange: () => void, isMasked = false) {
    const now = Date.now();
    this.matches = sources.map((source) => new Matches(source, query, now, onChange, isMasked));
    void this.update();
  }

  /** From 0 to 1. */
  get progress(): number {
    return Math.min(1, ...this.matches.map(({ progress }) => progress));
  }

  get error(): string | null {
    return this.matches.find(({ error }) => error !== null)?.error ?? null;
  }

  isOf(sources: readonly Source[]): boolean {
    return sources.length === this.matches.length && this.matches.every(({ source }, at) => source === sources[at]);
  }

  /** Resolves when it has been through all that the sources hold. */
  async update(): Promise<void> {
    await Promise.all(this.matches.map((matches) => matches.update()));
  }

  cancel(): void {
    for (const matches of this.matches) matches.cancel();
  }
}
