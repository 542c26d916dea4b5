import { withoutEscapes } from "../scan/clean.ts";
import { findLeaks } from "../secrets/leaks.ts";
import { HIDDEN, maskRaw } from "../secrets/mask.ts";
import type { Rule } from "./rule.ts";
import { quote } from "./wording.ts";

const SHOWN_LENGTH = 48;

export const leakedSecret: Rule = {
  id: "leaked_secret",
  title: "Secret in the clear",
  severity: "warn",
  seeks: { isIn: (kind, { kindsWithoutText }) => !kindsWithoutText?.includes(kind) },
  *find(source, matches) {
    for (const row of matches) {
      const [leak] = findLeaks(withoutEscapes(source.raw(row)));
      if (leak) yield { row, key: leak.secret, detail: leak.masksBefore };
    }
  },
  describe({ source, row, occurrences: [{ detail: masksBefore = 0 }] }) {
    // Masked also for a caller who sees secrets, since a finding gets pasted into reports.
    const masked = maskRaw(withoutEscapes(source.raw(row)), source.fields(row));
    const upToLeak =
      masked
        .split(HIDDEN)
        .slice(0, -1)
        .slice(0, masksBefore + 1)
        .join(HIDDEN) + HIDDEN;
    const place = masked.includes(HIDDEN) ? `: ${quote(`…${upToLeak.slice(-SHOWN_LENGTH)}`)}` : "";
    return {
      message: `The source holds a password, key or token that was not redacted${place}. Turnscope only hides it.`,
      next: "Replace the secret if the file has been shared, and pass it through the environment rather than in text.",
    };
  },
};
