import type { KeyboardEvent } from "react";

/** The row that a key moves to in any list, if it is such a key. With no current row, moves start from `fallback`. */
export function rowAfterKey(
  event: KeyboardEvent,
  current: number | undefined,
  count: number,
  page: number,
  fallback = 0,
): number | undefined {
  if (event.altKey || count === 0 || ((event.ctrlKey || event.metaKey) && event.key.length === 1)) return undefined;
  const moves: Record<string, number> = {
    ArrowDown: 1,
    j: 1,
    ArrowUp: -1,
    k: -1,
    PageDown: page,
    PageUp: -page,
    End: count,
    Home: -count,
  };
  if (!Object.hasOwn(moves, event.key)) return undefined;
  event.preventDefault();
  const move = moves[event.key];
  const target = current === undefined && Math.abs(move) === 1 && count > 1 ? fallback : (current ?? fallback) + move;
  return Math.max(0, Math.min(count - 1, target));
}
