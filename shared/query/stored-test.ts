import { printJson } from "../model/json.ts";
import type { StoredRecord } from "../model/outline.ts";
import { Slice } from "../scan/slice.ts";
import { SecretHints } from "../secrets/hints.ts";
import { clueOf, longestRunOf } from "./clue.ts";
import { Needle } from "./needle.ts";
import { recordTest } from "./record-test.ts";
import type { Sought } from "./syntax.ts";

/** Text that cannot reach across two JSON values, and that is stored unescaped. */
const WITHIN_A_VALUE = /[\w./ ()@#%-]{3,}/g;

export function textOf({ fields, damagedText }: StoredRecord): string {
  return damagedText ?? printJson(fields);
}

/** Tests one term on a database's records. Searching a row's bytes first spares most rows being parsed. */
export class StoredTest {
  /** Whether any record of a row with these bytes can pass. Undefined if the bytes cannot tell. */
  readonly mayBeIn: ((stored: Slice) => boolean) | undefined;
  readonly #term: Sought;
  readonly #matches: ReturnType<typeof recordTest>;

  /** `impliedKeys` are those that a record has without its row spelling them. */
  constructor(term: Sought, impliedKeys: readonly string[]) {
    this.#term = term;
    this.#matches = recordTest(term, undefined);
    this.mayBeIn = byteTestOf(term, impliedKeys);
  }

  passes(record: StoredRecord): boolean {
    const text = this.#term.type === "field" ? "" : textOf(record);
    if (this.#term.type === "leak" && !this.mayBeIn?.(Slice.of(text))) return false;
    return this.#matches({ text: () => text, fields: () => record.fields });
  }
}

function byteTestOf(term: Sought, impliedKeys: readonly string[]): StoredTest["mayBeIn"] {
  if (term.type === "regex") return undefined;
  if (term.type === "leak") {
    const hints = new SecretHints(term.phrases);
    return (stored) => hints.isIn(stored, stored.start, stored.end);
  }
  const clue = term.type === "text" ? longestRunOf(term.text, WITHIN_A_VALUE) : clueOf(term, impliedKeys);
  // A number may be stored in another spelling than it is shown in.
  if (!clue || /^[\de.-]+$/.test(clue) || impliedKeys.some((key) => key.includes(clue))) return undefined;
  const needle = new Needle(clue);
  return (stored) => needle.indexIn(stored, stored.start, stored.end) >= 0;
}
