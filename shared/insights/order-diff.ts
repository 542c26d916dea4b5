import { diffArrays } from "diff";
import type { OrderPart } from "../findings.ts";

/** The work grows with the square of the differences, and runs that differ this much are not worth aligning. */
const MAX_DIFFERENCES = 2000;
const CONTEXT = 3;

export function diffOrders(before: string[], after: string[]): OrderPart[] | null {
  const changes = diffArrays(before, after, { maxEditLength: MAX_DIFFERENCES });
  return (
    changes?.map(({ added, removed, value }) => ({
      side: added ? "after" : removed ? "before" : "both",
      events: value,
    })) ?? null
  );
}

/** The diff line by line, with long stretches that both sides share cut to their ends. */
export function orderLines(parts: OrderPart[]): { side: OrderPart["side"]; text: string }[] {
  return parts.flatMap(({ side, events }) => {
    const skipped = events.length - CONTEXT * 2;
    const shown =
      side === "both" && skipped > 1
        ? [...events.slice(0, CONTEXT), `… ${skipped} more alike`, ...events.slice(-CONTEXT)]
        : events;
    return shown.map((event) => ({ side, text: `${{ both: " ", before: "-", after: "+" }[side]} ${event}` }));
  });
}
