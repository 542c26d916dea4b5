import { asFields, asText, parseJson, printJson } from "../../../shared/model/json.ts";
import type { Row } from "../../../shared/model/tables.ts";
import { recordTest, valuesAt } from "../../../shared/query/record-test.ts";
import { copyOf, subtract } from "../../../shared/query/sieves.ts";
import type { Sought } from "../../../shared/query/syntax.ts";
import { withoutEscapes } from "../../../shared/scan/clean.ts";
import { HIDDEN } from "../../../shared/secrets/mask.ts";
import { MAY_BE_MASKED, maskedFields, maskedRaw } from "../pages/masked-record.ts";
import type { Store } from "../sources/store.ts";
import { hasRegex } from "../workers/jobs.ts";

/**
 * Whether a record that matches a term does so whatever its secrets are. A literal must match around them. A regex
 * or a comparison can be made to depend on what it does not match, so it fails wherever it would see a secret.
 */
function isMatchOwedToNoSecret(store: Store, term: Sought): (row: Row) => boolean {
  const { payloadKey } = store.format;
  const matches = recordTest(term, payloadKey);
  const isLiteral = term.type === "text" || (term.type === "field" && term.operator === ":" && !term.regex);
  return (row) => {
    const shown = term.type === "field" ? printJson(maskedFields(store, row)) : maskedRaw(store, row);
    if (!shown.includes(HIDDEN)) return true;
    // The mask's own letters must match nothing.
    const record = {
      text: () => withoutEscapes(shown).replaceAll(HIDDEN, "\0"),
      fields: () => asFields(parseJson(shown.replaceAll(HIDDEN, "\\u0000"))),
    };
    if (isLiteral) return matches(record);
    if (term.type !== "field" || term.regex) return false;
    const values = valuesAt(maskedFields(store, row), term.path, payloadKey);
    return !values.some((value) => asText(value).includes(HIDDEN)) && matches(record);
  };
}

/** For a caller who must not learn a secret, and could otherwise guess it letter by letter from what matches. */
export async function testMasked(store: Store, term: Sought, first: Row, mask: Uint8Array<ArrayBuffer>): Promise<void> {
  if (hasRegex(term)) {
    // A regex that runs out of time on one guess only would tell as much as a match.
    const leaking = copyOf(mask);
    await store.test({ type: "leak", phrases: [] }, first, leaking, "any");
    subtract(mask, leaking);
  }
  await store.test(term, first, mask);
  // Masking a record is slow, and the workers can tell that most have nothing to mask.
  const doubtful = copyOf(mask);
  if (doubtful.includes(1)) await store.test(MAY_BE_MASKED, first, doubtful);
  const isKept = isMatchOwedToNoSecret(store, term);
  for (let at = doubtful.indexOf(1); at >= 0; at = doubtful.indexOf(1, at + 1)) if (!isKept(first + at)) mask[at] = 0;
}
