import type { ReactNode } from "react";
import { formatCompact } from "../../shared/model/units.ts";
import type { SourceId } from "../../shared/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";

/** Asking for it keeps the rules at work on a source, and so also the marks in its other views. */
export function FindingsCount({ source }: { source: SourceId }): ReactNode {
  const { error = 0, warn = 0 } = useAnswer("findings", [source, [], 0], [source]).value?.counts ?? {};
  return (
    error + warn > 0 && (
      <span className={error > 0 ? "badge bad" : "badge warn"} aria-hidden>
        {formatCompact(error + warn)}
      </span>
    )
  );
}

/** The other sources of a merged timeline need their marks too. */
export function KeepChecked({ source }: { source: SourceId }): ReactNode {
  useAnswer("findings", [source, [], 0], [source]);
  return null;
}
