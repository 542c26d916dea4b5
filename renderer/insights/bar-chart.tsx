import "./charts.css";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { Link } from "../../shared/insights/page.ts";
import { openLink } from "./open-link.ts";

export interface ChartBar {
  /** One for each series, from the bottom up. */
  values: (number | null)[];
  description: string;
  link: Link | null;
}

interface Props {
  name: string;
  /** They choose the colours. */
  series: readonly string[];
  bars: ChartBar[];
  /** The value at the chart's top edge. */
  top: number;
  /** There is room for this many bars, if there are fewer. */
  slots?: number;
  onPoint?(bar: number | undefined): void;
}

/** Of 100. One small value beside a large one must still be seen. */
const MIN_HEIGHT = 3;
const GAP = 0.1;

export function heightOf({ values }: ChartBar): number {
  return values.reduce((sum: number, value) => sum + (value ?? 0), 0);
}

export function isUnknown({ values }: ChartBar): boolean {
  return values.every((value) => value === null);
}

function Stack({ bar, x, series, top }: { bar: ChartBar; x: number } & Pick<Props, "series" | "top">): ReactNode {
  const total = heightOf(bar);
  if (isUnknown(bar)) return <rect data-series="unknown" x={x + GAP} width={1 - 2 * GAP} height={100} />;
  const scale = total === 0 ? 0 : Math.max(MIN_HEIGHT, (total / top) * 100) / total;
  let bottom = 100;
  return series.map((name, at) => {
    const height = (bar.values[at] ?? 0) * scale;
    bottom -= height;
    return (
      height > 0 && <rect key={name} data-series={name} x={x + GAP} y={bottom} width={1 - 2 * GAP} height={height} />
    );
  });
}

/** Stacked bars that lead to their events. The chart is one stop for Tab, and the arrow keys move along it. */
export function BarChart({ name, series, bars, top, slots = 0, onPoint }: Props): ReactNode {
  const [focused, setFocused] = useState(-1);
  const stop = bars[focused]?.link ? focused : bars.findIndex(({ link }) => link);

  function onKey({ key, altKey, currentTarget }: KeyboardEvent<SVGGElement>, link: Link): void {
    if (key === "Enter") openLink(link);
    if (altKey) return;
    if (key === "ArrowLeft") (currentTarget.previousSibling as SVGGElement | null)?.focus();
    if (key === "ArrowRight") (currentTarget.nextSibling as SVGGElement | null)?.focus();
  }

  return (
    <svg
      className="bar-chart"
      viewBox={`0 0 ${Math.max(slots, bars.length)} 100`}
      preserveAspectRatio="none"
      role="group"
      aria-label={name}
      onPointerLeave={() => onPoint?.(undefined)}
    >
      {[...bars.entries()].map(([x, bar]) => {
        const { link, description } = bar;
        return (
          link && (
            <g
              key={x}
              role="button"
              aria-label={description}
              tabIndex={x === stop ? 0 : -1}
              onClick={() => openLink(link)}
              onKeyDown={(event) => onKey(event, link)}
              onPointerEnter={() => onPoint?.(x)}
              onFocus={() => {
                setFocused(x);
                onPoint?.(x);
              }}
              onBlur={() => onPoint?.(undefined)}
            >
              {!onPoint && <title>{description}</title>}
              <rect className="slot" x={x} width={1} height={100} />
              <Stack bar={bar} x={x} series={series} top={top} />
            </g>
          )
        );
      })}
    </svg>
  );
}
