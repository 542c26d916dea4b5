import type { Counts, RowRate } from "../../insights/review.ts";
import { formatCount, plural } from "../../model/units.ts";

/** The server advises on the same four faults, in this order. */
const ADVICE: [fault: string, what: string, next: string][] = [
  [
    "schema_violation",
    "broke a block's schema",
    "Compare the props that the plans set with those the blocks declare, and check that the model was sent their contracts.",
  ],
  [
    "not_found",
    "named a page or block that was not found",
    "Check the slug and block id against the page. Read the reason too: a schema error that quotes blockId is filed here.",
  ],
  ["ambiguity", "had an unclear target", "Select the block before asking, or have the planner ask which one is meant."],
  [
    "planning_exhausted",
    "used up every planning attempt",
    "Give the prompts that keep doing so a rule-based plan to fall back on.",
  ],
];

export function recommendations(failedCount: number, outcomes: Counts, categories: Counts): string[] {
  const counts = { ...categories, ...outcomes };
  const advice = ADVICE.filter(([fault]) => counts[fault] > 0).map(
    ([fault, what, next]) => `${plural(counts[fault], "request")} ${what}. ${next}`,
  );
  if (advice.length > 0) return advice;
  return [
    failedCount === 0
      ? "No request failed, so there is nothing to change."
      : "The failures have none of the usual causes. Read the reason of each, and the server's log around it.",
  ];
}

export function explainRates(requests: number, failedCount: number, server: Omit<RowRate, "explanation">): string {
  const leftOut = failedCount - server.failedCount;
  return [
    `The server divides failures by telemetry rows, and each request writes several: here ${plural(server.rows, "row")} for ${plural(requests, "request")}.`,
    leftOut > 0 && `It also leaves out failures to apply an approved plan, of which there are ${formatCount(leftOut)}.`,
    "A running server looks only at its newest rows, 300 by default, so its own answer may differ again.",
  ]
    .filter(Boolean)
    .join(" ");
}
