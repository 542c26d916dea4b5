import { type ReactNode, useState } from "react";
import type { LinkedBar } from "../../shared/insights/page.ts";
import { dotted } from "../../shared/model/phrase.ts";
import { plural } from "../../shared/model/units.ts";
import { usePreference } from "../state/store.ts";
import { axisTime } from "../ui/time.ts";
import { BarChart, heightOf, isUnknown } from "./bar-chart.tsx";
import { formatted, Remark } from "./parts.tsx";

export interface Series<Figures> {
  /** It chooses the colour. */
  id: string;
  label: string;
  value(figures: Figures): number | null;
}

interface Props<Figures> {
  title: string;
  /** What a bar holds one or more of. */
  noun: string;
  series: Series<Figures>[];
  bars: LinkedBar<Figures>[];
  format(value: number): string;
  /** By default the tallest bar reaches the top. */
  top?: number;
}

const MIN_SLOTS = 12;
const SECOND_MS = 1000;

/** One or more figures for things that came one after another. */
export function SeriesChart<Figures>({ title, noun, series, bars, format, top }: Props<Figures>): ReactNode {
  const zone = usePreference("times");
  const [pointed, setPointed] = useState<number>();
  const known = series.filter(({ value }) => bars.some(({ figures }) => value(figures) !== null));
  if (known.length === 0) return <Remark>{title}: not recorded.</Remark>;

  const start = bars.find(({ from }) => from !== null)?.from ?? null;
  const end = bars[bars.length - 1].to;
  const when = (time: number | null): string =>
    time === null ? "time unknown" : axisTime(time, zone, SECOND_MS, (end ?? 0) - (start ?? 0));
  const drawn = bars.map(({ count, from, to, figures, link }) => ({
    link,
    values: known.map(({ value }) => value(figures)),
    description: dotted(
      count === 1 ? when(from) : `${plural(count, noun)}, ${when(from)} to ${when(to)}`,
      ...known.map(({ label, value }) => `${label} ${formatted(value(figures), format) ?? "unknown"}`),
    ),
  }));
  const tallest = top ?? Math.max(...drawn.map(heightOf));
  const slots = Math.max(MIN_SLOTS, bars.length);
  return (
    <figure className="series-chart">
      <figcaption>
        <h3 className="grow">{title}</h3>
        {known.length > 1 &&
          known.map(({ id, label }) => (
            <span key={id} className="legend">
              <span className="dot" data-series={id} /> {label}
            </span>
          ))}
        {drawn.some(isUnknown) && (
          <span className="legend">
            <span className="dot" data-series="unknown" /> Not recorded
          </span>
        )}
      </figcaption>
      <div className="value-axis">
        <span>{format(tallest)}</span>
        <span>0</span>
      </div>
      <BarChart
        name={title}
        series={known.map(({ id }) => id)}
        bars={drawn}
        top={tallest}
        slots={slots}
        onPoint={setPointed}
      />
      {pointed !== undefined && drawn[pointed] ? (
        <p className="time-axis pointed">{drawn[pointed].description}</p>
      ) : (
        <p className="time-axis" style={{ width: `${(bars.length / slots) * 100}%` }}>
          <span>{when(start)}</span>
          {bars[0].count > 1 && <span>{plural(bars[0].count, noun)} a bar</span>}
          {bars.length > 1 && <span>{when(end)}</span>}
        </p>
      )}
    </figure>
  );
}
