import type { ReactNode } from "react";
import type { InsightsPage } from "../../shared/insights/page.ts";
import { COST_LABELS } from "../../shared/model/cost.ts";
import type { UsageTotals } from "../../shared/model/totals.ts";
import { formatCompact, formatCost, formatCount } from "../../shared/model/units.ts";
import { Stats } from "../ui/controls.tsx";
import { Card, formatted, Remark } from "./parts.tsx";
import { type Series, SeriesChart } from "./series-chart.tsx";

function seriesOf(id: Exclude<keyof UsageTotals, "costBasis">, label: string): Series<UsageTotals> {
  return { id, label, value: (used) => used[id] };
}

const TOKENS = [
  seriesOf("input", "Uncached input"),
  seriesOf("cacheRead", "Cache read"),
  seriesOf("cacheWrite", "Cache write"),
  seriesOf("output", "Output"),
];

function percent(rate: number): string {
  return `${rate}%`;
}

export function UsageCard({ usage }: Pick<InsightsPage, "usage">): ReactNode {
  const common = { noun: "model request", bars: usage.bars };
  return (
    <Card title="Tokens and cost">
      {usage.requests === 0 ? (
        <Remark>Unknown: no token counts were recorded for these events.</Remark>
      ) : (
        <>
          <Stats
            stats={[
              { label: "model requests", value: formatCount(usage.requests) },
              ...TOKENS.map(({ label, value }) => ({
                label: label.toLowerCase(),
                value: formatted(value(usage), formatCompact),
              })),
              { label: COST_LABELS[usage.costBasis], value: formatted(usage.costUsd, formatCost) },
              { label: "median cache hit", value: formatted(usage.cacheHitRate, percent) },
            ]}
          />
          <SeriesChart {...common} title="Tokens per request" series={TOKENS} format={formatCompact} />
          <SeriesChart
            {...common}
            title="Cache hit rate per request"
            series={[seriesOf("cacheHitRate", "Cache hit")]}
            format={percent}
            top={100}
          />
          <SeriesChart
            {...(usage.answerBars ? { noun: "answer", bars: usage.answerBars } : common)}
            title={`${usage.costBasis === "recorded" ? "Cost" : "Estimated cost"} per ${usage.answerBars ? "answer" : "request"}`}
            series={[seriesOf("costUsd", "Cost")]}
            format={formatCost}
          />
        </>
      )}
    </Card>
  );
}
