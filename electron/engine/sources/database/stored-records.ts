import type { DatabaseFormat } from "../../../../shared/formats/format.ts";
import { Level } from "../../../../shared/model/level.ts";
import type { Outline, StoredRecord } from "../../../../shared/model/outline.ts";
import { StoredTest, textOf } from "../../../../shared/query/stored-test.ts";
import type { Sought } from "../../../../shared/query/syntax.ts";
import type { Rows } from "./rows.ts";

/** One version of a stored conversation. A changed row is another object, and so shares nothing remembered. */
export interface Version {
  rowid: number;
  outline: Outline;
}

const NO_RECORD: StoredRecord = { fields: {} };
const MAX_KEPT_LENGTH = 64 << 20;
const MAX_KEPT_SEARCHES = 8;
/** An untested record has 0. */
const Verdict = { Fails: 1, Passes: 2 } as const;

interface Search {
  test: StoredTest;
  verdicts: WeakMap<Version, Uint8Array>;
}

/**
 * A database's records. Reading one means parsing its whole conversation, so what rules and searches will want again
 * after the next change is remembered for each conversation, until that one changes itself.
 */
export class StoredRecords {
  readonly #rows: Rows;
  readonly #format: DatabaseFormat;
  #parsed: { of: Version; records: StoredRecord[] } | undefined;
  readonly #errors = new Map<Version, { length: number; byPosition: Map<number, StoredRecord> }>();
  #keptLength = 0;
  /** The least recent first. */
  readonly #searches = new Map<string, Search>();

  constructor(rows: Rows, format: DatabaseFormat) {
    this.#rows = rows;
    this.#format = format;
  }

  /** The row may have changed since it was indexed, which the next look will notice. */
  at(version: Version | undefined, position: number): StoredRecord {
    if (!version) return NO_RECORD;
    const kept = this.#errors.get(version)?.byPosition.get(position);
    if (kept) return kept;
    if (this.#parsed?.of !== version) {
      this.#parsed = { of: version, records: this.#format.records(this.#rows.read(version.rowid) ?? {}) };
      this.keepErrors(version, this.#parsed.records);
    }
    return this.#parsed.records[position] ?? NO_RECORD;
  }

  text(version: Version | undefined, position: number): string {
    return textOf(this.at(version, position));
  }

  testFor(term: Sought): (version: Version | undefined, position: number) => boolean {
    const { test, verdicts: known } = this.#searchFor(term);
    return (version, position) => {
      if (!version) return false;
      const verdicts = known.get(version) ?? this.#firstVerdicts(version, test);
      known.set(version, verdicts);
      verdicts[position] ||= test.passes(this.at(version, position)) ? Verdict.Passes : Verdict.Fails;
      return verdicts[position] === Verdict.Passes;
    };
  }

  keepOnly(isCurrent: (version: Version) => boolean): void {
    for (const [version, { length }] of this.#errors)
      if (!isCurrent(version) && this.#errors.delete(version)) this.#keptLength -= length;
  }

  /** The rules will want these. */
  keepErrors(version: Version, records: StoredRecord[]): void {
    if (this.#errors.has(version) || this.#keptLength > MAX_KEPT_LENGTH) return;
    const errors = [...records.entries()].filter(
      ([position]) => version.outline.events[position]?.level === Level.Error,
    );
    const length = errors.reduce((sum, [, record]) => sum + textOf(record).length, 0);
    this.#errors.set(version, { length, byPosition: new Map(errors) });
    this.#keptLength += length;
  }

  #firstVerdicts(version: Version, { mayBeIn }: StoredTest): Uint8Array {
    const { events } = version.outline;
    // The record of a damaged column has words of ours.
    const isWorthALook = mayBeIn && this.#parsed?.of !== version && !events.some(({ isDamaged }) => isDamaged);
    const stored = isWorthALook ? this.#rows.bytes(version.rowid) : undefined;
    return new Uint8Array(events.length).fill(stored && !mayBeIn?.(stored) ? Verdict.Fails : 0);
  }

  #searchFor(term: Sought): Search {
    const key = JSON.stringify(term);
    const search = this.#searches.get(key) ?? {
      test: new StoredTest(term, this.#format.impliedKeys),
      verdicts: new WeakMap(),
    };
    this.#searches.delete(key);
    this.#searches.set(key, search);
    const [oldest] = this.#searches.keys();
    if (this.#searches.size > MAX_KEPT_SEARCHES) this.#searches.delete(oldest);
    return search;
  }
}
