import { diffLines, diffWordsWithSpace } from "diff";
import { type ReactNode, useMemo } from "react";
import { HIDDEN } from "../../shared/secrets/mask.ts";
import { inOrder } from "../ui/words.tsx";

const TIME_LIMIT = { timeout: 40 };

/** Line by line, or word by word where neither text has lines. */
export function Diff({ before, after }: { before: string; after: string }): ReactNode {
  const hasLines = before.trim().includes("\n") || after.trim().includes("\n");
  const changes = useMemo(() => {
    const found = hasLines
      ? diffLines(before, after, { ...TIME_LIMIT, ignoreNewlineAtEof: true })
      : diffWordsWithSpace(before, after, TIME_LIMIT);
    // Texts too unlike to compare in time are shown as one taken out and the other put in.
    return (
      found ?? [
        { value: before, removed: true, added: false },
        { value: after, removed: false, added: true },
      ]
    );
  }, [before, after, hasLines]);
  const parts = changes.map(({ value, added, removed }) => {
    const Tag = added ? "ins" : removed ? "del" : "span";
    const text = hasLines ? value.replace(/\n$/, "").replace(/^/gm, added ? "+ " : removed ? "− " : "  ") : value;
    return <Tag key={Tag}>{text}</Tag>;
  });
  if (before === after)
    return (
      <p className="muted">
        The two texts are the same{before.includes(HIDDEN) && ", unless they differ in a hidden secret"}.
      </p>
    );
  return <pre className={hasLines ? "diff lines" : "diff"}>{inOrder(parts)}</pre>;
}
