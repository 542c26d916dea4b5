import { printJson } from "../model/json.ts";
import type { StoredRecord } from "../model/outline.ts";
import { Slice } from "../scan/slice.ts";
import { SecretHints } from "../secrets/hints.ts";
import { clueOf, longestRunOf } from "./clue.ts";
import { Needle } from "./needle.ts";
import { recordTest } from "./record-test.ts";
import type { Sought } from "./syntax.ts";

/** Text that cannot reach across two JSON values, and in which no writer escapes anything but slashes. */
const WITHIN_A_VALUE = /[\w./ ()@#%-]{3,}/g;

/** How the escape of a sign begins. One may hide a hint, such as the `=` after a name. */
const ESCAPED_SIGNS = ["\\u002", "\\u003"];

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
    const hints = new SecretHints([...term.phrases, ...ESCAPED_SIGNS]);
    return (stored) => hints.isIn(stored, stored.start, stored.end);
  }
  const run = term.type === "text" ? longestRunOf(term.text, WITHIN_A_VALUE) : clueOf(term, impliedKeys);
  // A last i also matches a Turkish İ, whose lower case begins with one.
  const clue = run?.replace(/i$/, "");
  // A number may be stored in another spelling than it is shown in.
  if (!clue || /^[\de.-]+$/.test(clue) || impliedKeys.some((key) => key.includes(clue))) return undefined;
  const needles = [...new Set([clue, clue.replaceAll("/", "\\/")])].map((spelling) => new Needle(spelling));
  return (stored) => needles.some((needle) => needle.indexIn(stored, stored.start, stored.end) >= 0);
}
