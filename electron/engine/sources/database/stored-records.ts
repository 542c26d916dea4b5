import { printJson } from "../../../../shared/model/json.ts";
import { Level } from "../../../../shared/model/level.ts";
import type { Outline, StoredRecord } from "../../../../shared/model/outline.ts";
import { recordTest } from "../../../../shared/query/record-test.ts";
import type { Sought } from "../../../../shared/query/syntax.ts";
import { Slice } from "../../../../shared/scan/slice.ts";
import { SecretHints } from "../../../../shared/secrets/hints.ts";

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

function textOf({ fields, damagedText }: StoredRecord): string {
  return damagedText ?? printJson(fields);
}

let secretHints: SecretHints | undefined;

function mayHoldSecret(text: string): boolean {
  const slice = Slice.of(text);
  secretHints ??= new SecretHints();
  return secretHints.isIn(slice, 0, slice.end);
}

function storedTest(term: Sought): (record: StoredRecord) => boolean {
  const matches = recordTest(term, undefined);
  return (record) => {
    const text = term.type === "field" ? "" : textOf(record);
    return (
      (term.type !== "leak" || term.phrases.length > 0 || mayHoldSecret(text)) &&
      matches({ text: () => text, fields: () => record.fields })
    );
  };
}

/**
 * A database's records. Reading one means parsing its whole conversation, so what rules and searches will want again
 * after the next change is remembered for each conversation, until that one changes itself.
 */
export class StoredRecords {
  readonly #parse: (rowid: number) => StoredRecord[];
  #parsed: { of: Version; records: StoredRecord[] } | undefined;
  readonly #errors = new Map<Version, { length: number; byPosition: Map<number, StoredRecord> }>();
  #keptLength = 0;
  /** By search, the least recent first. */
  readonly #verdicts = new Map<string, WeakMap<Version, Uint8Array>>();

  constructor(parse: (rowid: number) => StoredRecord[]) {
    this.#parse = parse;
  }

  /** The row may have changed since it was indexed, which the next look will notice. */
  at(version: Version | undefined, position: number): StoredRecord {
    if (!version) return NO_RECORD;
    const kept = this.#errors.get(version)?.byPosition.get(position);
    if (kept) return kept;
    if (this.#parsed?.of !== version) {
      this.#parsed = { of: version, records: this.#parse(version.rowid) };
      this.#keepErrors(version, this.#parsed.records);
    }
    return this.#parsed.records[position] ?? NO_RECORD;
  }

  text(version: Version | undefined, position: number): string {
    return textOf(this.at(version, position));
  }

  testFor(term: Sought): (version: Version | undefined, position: number) => boolean {
    const passes = storedTest(term);
    const known = this.#verdictsOn(JSON.stringify(term));
    return (version, position) => {
      if (!version) return false;
      const verdicts = known.get(version) ?? new Uint8Array(version.outline.events.length);
      known.set(version, verdicts);
      verdicts[position] ||= passes(this.at(version, position)) ? Verdict.Passes : Verdict.Fails;
      return verdicts[position] === Verdict.Passes;
    };
  }

  keepOnly(isCurrent: (version: Version) => boolean): void {
    for (const [version, { length }] of this.#errors)
      if (!isCurrent(version) && this.#errors.delete(version)) this.#keptLength -= length;
  }

  #keepErrors(version: Version, records: StoredRecord[]): void {
    if (this.#errors.has(version) || this.#keptLength > MAX_KEPT_LENGTH) return;
    const errors = [...records.entries()].filter(
      ([position]) => version.outline.events[position]?.level === Level.Error,
    );
    const length = errors.reduce((sum, [, record]) => sum + textOf(record).length, 0);
    this.#errors.set(version, { length, byPosition: new Map(errors) });
    this.#keptLength += length;
  }

  #verdictsOn(search: string): WeakMap<Version, Uint8Array> {
    const verdicts = this.#verdicts.get(search) ?? new WeakMap();
    this.#verdicts.delete(search);
    this.#verdicts.set(search, verdicts);
    const [oldest] = this.#verdicts.keys();
    if (this.#verdicts.size > MAX_KEPT_SEARCHES) this.#verdicts.delete(oldest);
    return verdicts;
  }
}
