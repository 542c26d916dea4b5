import type { Fields } from "../model/json.ts";
import { withoutEscapes } from "./clean.ts";
import type { Grammar } from "./grammar.ts";

/** A record's bytes reach to the next record. This leaves its own lines, with their colour codes. */
export function trimRecord(stretch: string): string {
  const start = stretch.search(/[^\0\ufeff]/);
  const lastLineEnd = stretch.indexOf("\n", stretch.trimEnd().length);
  const lines = stretch.slice(Math.max(start, 0), lastLineEnd < 0 ? undefined : lastLineEnd);
  return lines.includes("\r") ? lines.replace(/\r(?=\n|$)/g, "") : lines;
}

/** `grammar` is undefined for an unparsed line. */
export function parseRecord(raw: string, grammar: Grammar | undefined): Fields {
  const text = withoutEscapes(raw);
  try {
    return grammar?.parse(text.includes("\n") ? text.trimEnd() : text, raw) ?? { text };
  } catch {
    // The file was rewritten since it was indexed, which the next look at it will notice.
    return { text };
  }
}
