import { useCallback, useState } from "react";

export interface PageRange {
  start: number;
  count: number;
  /** Takes the rows in sight. */
  show(first: number, last: number): void;
}

/** The rows to ask the engine for: those in sight and a margin, moving in steps so that most scrolling asks nothing. */
export function usePageRange(step: number, startAt = 0): PageRange {
  const [{ start, count }, setRange] = useState({ start: startAt, count: step * 3 });
  const show = useCallback(
    (first: number, last: number) => {
      const next = {
        start: Math.max(0, Math.floor(first / step) - 1) * step,
        count: (Math.ceil((last - first + 1) / step) + 3) * step,
      };
      setRange((range) => (range.start === next.start && range.count >= next.count ? range : next));
    },
    [step],
  );
  return { start, count, show };
}
