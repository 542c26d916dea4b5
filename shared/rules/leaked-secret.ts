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
  seeks: {
    term: { type: "leak" },
    isIn: (kind, { kindsWithoutText }) => !kindsWithoutText?.includes(kind),
  },
  *find(source, matches) {
    for (const row of matches) {
      const [key] = findLeaks(withoutEscapes(source.raw(row)));
      if (key !== undefined) yield { row, key };
    }
  },
  describe({ source, row }) {
    // Masked also for a caller who sees secrets, since a finding gets pasted into reports.
    const masked = maskRaw(withoutEscapes(source.raw(row)), source.fields(row));
    const end = masked.indexOf(HIDDEN) + HIDDEN.length;
    const place = end < HIDDEN.length ? "" : `: ${quote(`…${masked.slice(Math.max(0, end - SHOWN_LENGTH), end)}`)}`;
    return {
      message: `The source holds a password, key or token that was not redacted${place}. Turnscope only hides it.`,
      next: "Replace the secret if the file has been shared, and pass it through the environment rather than in text.",
    };
  },
};
