import type { Row } from "../../../shared/model/tables.ts";
import type { SourceId, ViewSpec } from "../../../shared/protocol.ts";
import { parseQuery } from "../../../shared/query/parse.ts";
import type { Source } from "../sources/source.ts";
import { Matches } from "./matches.ts";

/** The events that a timeline shows, in the order it shows them. */
export class View {
  readonly sources: readonly Source[];
  readonly #key: string;
  readonly #matches: Matches | undefined;

  constructor(spec: ViewSpec, sources: readonly Source[], onChange: () => void) {
    this.sources = sources;
    this.#key = JSON.stringify(spec);
    this.#matches = sources[0] && new Matches(sources[0], parseQuery(spec.query), Date.now(), onChange);
  }

  get count(): number {
    return this.#matches?.count ?? 0;
  }

  get progress(): number {
    return this.#matches?.progress ?? 1;
  }

  get error(): string | null {
    return this.#matches?.error ?? null;
  }

  shows(spec: ViewSpec, sources: readonly Source[]): boolean {
    return JSON.stringify(spec) === this.#key && sources.length === this.sources.length;
  }

  at(position: number): { source: SourceId; row: Row } {
    return { source: this.sources[0].request.id, row: this.#matches?.rowAt(position) ?? 0 };
  }

  positionOf(_source: SourceId, row: Row): number {
    return this.#matches?.positionOf(row) ?? 0;
  }

  async update(): Promise<void> {
    await this.#matches?.update();
  }

  cancel(): void {
    this.#matches?.cancel();
  }
}
