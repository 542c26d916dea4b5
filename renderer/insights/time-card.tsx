import type { ReactNode } from "react";
import type { InsightsPage } from "../../shared/insights/page.ts";
import type { TimeSplit, TimeUse } from "../../shared/insights/time-spent.ts";
import { sentence } from "../../shared/model/phrase.ts";
import { formatCount, formatDuration } from "../../shared/model/units.ts";
import { Stats } from "../ui/controls.tsx";
import { Card, formatted, LinkTo, Remark } from "./parts.tsx";
import { type Series, SeriesChart } from "./series-chart.tsx";

const LABELS: Record<TimeUse, string> = {
  model: "Model",
  tools: "Tools",
  waiting: "Waiting for you",
  other: "Unattributed",
};

const SERIES = (Object.keys(LABELS) as TimeUse[]).map(
  (use): Series<TimeSplit> => ({ id: use, label: LABELS[use], value: (split) => split[use] }),
);

function Split({ total }: { total: TimeSplit }): ReactNode {
  const wholeMs = SERIES.reduce((sum, { value }) => sum + (value(total) ?? 0), 0);
  const percent = (ms: number | null): number => (wholeMs === 0 ? 0 : ((ms ?? 0) / wholeMs) * 100);
  let reached = 0;
  return (
    <>
      <h3>Where the time went</h3>
      <svg className="split" aria-hidden>
        {SERIES.map(({ id, value }) => {
          const width = percent(value(total));
          reached += width;
          return <rect key={id} data-series={id} x={`${reached - width}%`} width={`${width}%`} height="100%" />;
        })}
      </svg>
      <ul className="split-legend" aria-label="Where the time went">
        {SERIES.map(({ id, label, value }) => (
          <li key={id} className="legend">
            <span className="dot" data-series={id} /> {label}{" "}
            <span className={value(total) === null ? undefined : "figure"}>
              {formatted(value(total), (ms) => `${formatDuration(ms)} · ${Math.round(percent(ms))}%`) ?? "not recorded"}
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}

export function TimeCard({ page: { turns, time }, noun }: { page: InsightsPage; noun: string }): ReactNode {
  return (
    <Card title={`${sentence(noun)}s and time`}>
      <Stats
        stats={[
          { label: turns.turns === 1 ? noun : `${noun}s`, value: formatCount(turns.turns) },
          { label: "failed", value: formatCount(turns.failed) },
          { label: "unfinished", value: formatCount(turns.unfinished) },
          { label: "tool calls each", value: turns.turns === 0 ? null : (turns.toolCalls / turns.turns).toFixed(1) },
          { label: "used no tool", value: formatCount(turns.withoutTools) },
          { label: "model replies", value: turns.replies === 0 ? null : formatCount(turns.replies) },
          { label: "p50", value: formatted(turns.p50Ms, formatDuration) },
          { label: "p95", value: formatted(turns.p95Ms, formatDuration) },
          { label: "max", value: formatted(turns.maxMs, formatDuration) },
        ]}
      />
      {time.bars.length === 0 ? (
        <Remark>No {noun} was timed.</Remark>
      ) : (
        <>
          <Split total={time.total} />
          <SeriesChart
            title={`Time per ${noun}`}
            noun={noun}
            series={SERIES}
            bars={time.bars}
            format={formatDuration}
          />
        </>
      )}
      {turns.slowest && <LinkTo link={turns.slowest}>Show the slowest {noun}</LinkTo>}
    </Card>
  );
}
