import type { UsageTotals } from "./totals.ts";
import { formatCost } from "./units.ts";

export const COST_LABELS: Record<UsageTotals["costBasis"], string> = {
  recorded: "cost",
  estimated: "estimated cost",
  partial: "estimated cost, in part",
};

/** Empty where it is unknown. */
export function describeCost({ costUsd, costBasis }: Pick<UsageTotals, "costUsd" | "costBasis">): string {
  if (costUsd === null) return "";
  return (
    formatCost(costUsd) + { recorded: "", estimated: " estimated", partial: " estimated, some unknown" }[costBasis]
  );
}
