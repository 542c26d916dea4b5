import type { OutlineStep } from "../../../model/outline.ts";
import type { TraceItem } from "../database/trace-items.ts";
import { browserOutputElided, browserProblems } from "./browser-output-elided.ts";
import { isSilentFailure, silentToolFailure } from "./silent-tool-failure.ts";
import { snapshotOf, textBeforeRegressed } from "./text-before-regressed.ts";

/** What the rules need to know of each item of a stored trace, noted while its text is at hand. */
export function cluesIn(items: readonly TraceItem[]): OutlineStep["clues"][] {
  let furthest = 0;
  return items.map((item) => {
    const snapshot = snapshotOf(item) ?? furthest;
    const { counted, listed } = browserProblems(item);
    const clues = [
      snapshot < furthest && { rule: textBeforeRegressed.id, detail: furthest },
      isSilentFailure(item) && { rule: silentToolFailure.id },
      counted > listed && { rule: browserOutputElided.id },
    ].filter((clue) => clue !== false);
    furthest = Math.max(furthest, snapshot);
    return clues.length > 0 ? clues : undefined;
  });
}
