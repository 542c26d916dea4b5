import "./histogram.css";
import { type PointerEvent, type ReactNode, useState } from "react";
import { Level } from "../../shared/model/level.ts";
import { dotted } from "../../shared/model/phrase.ts";
import { formatDuration, plural } from "../../shared/model/units.ts";
import type { HistogramData, SourceId, ViewSpec } from "../../shared/protocol.ts";
import { withTerm } from "../../shared/query/edit.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { shapingOf, useApp, usePreference } from "../state/store.ts";
import { refineQuery } from "../state/timeline.ts";
import { axisTime } from "../ui/time.ts";

/** From the bottom up, so that the worst stand on a common line. */
const LAYERS: [name: string, levels: Level[]][] = [
  ["error", [Level.Error, Level.Fatal]],
  ["warn", [Level.Warn]],
  ["info", [Level.Info, Level.Unknown]],
  ["debug", [Level.Debug, Level.Trace]],
];
/** Of 100. One error among thousands must still be seen. */
const MIN_HEIGHT = 4;
const MIN_BARS = 30;

function layersOf(bar: number[]): number[] {
  return LAYERS.map(([, levels]) => levels.reduce((sum: number, level) => sum + bar[level], 0));
}

/** One path for each layer. */
function pathsOf({ bars }: HistogramData): string[] {
  const most = Math.max(1, ...bars.map((bar) => bar.reduce((sum, count) => sum + count, 0)));
  const paths = LAYERS.map(() => "");
  for (const [x, bar] of bars.entries()) {
    let bottom = 100;
    for (const [layer, count] of layersOf(bar).entries()) {
      const height = count === 0 ? 0 : Math.min(bottom, Math.max(MIN_HEIGHT, (count / most) * (100 - MIN_HEIGHT)));
      if (height > 0) paths[layer] += `M${x + 0.08} ${bottom}v${-height}h.84v${height}z`;
      bottom -= height;
    }
  }
  return paths;
}

function chooseRange(source: SourceId, from: number, to: number): void {
  const { query } = shapingOf(useApp.getState(), source);
  // The end is inclusive, and events may have microseconds.
  const until = new Date(to - 1).toISOString().replace("Z", "999Z");
  refineQuery(source, withTerm(withTerm(query, "since", new Date(from).toISOString()), "until", until));
}

function Chart({ source, data }: { source: SourceId; data: HistogramData }): ReactNode {
  const zone = usePreference("times");
  const [{ over, from }, setPointer] = useState<{ over?: number; from?: number }>({});
  const { start, stepMs, bars } = data;
  const width = Math.max(bars.length, MIN_BARS);
  const timeAt = (bar: number): number => start + bar * stepMs;
  const label = (bar: number): string => axisTime(timeAt(bar), zone, stepMs, width * stepMs);
  const chosen = over === undefined ? undefined : [Math.min(over, from ?? over), Math.max(over, from ?? over) + 1];

  function barUnder({ currentTarget, clientX }: PointerEvent): number {
    const box = currentTarget.getBoundingClientRect();
    return Math.max(0, Math.min(bars.length - 1, Math.floor(((clientX - box.left) / box.width) * width)));
  }

  const sums =
    chosen &&
    bars
      .slice(...chosen)
      .map(layersOf)
      .reduce((sum, layers) => sum.map((count, at) => count + layers[at]), [0, 0, 0, 0]);
  return (
    <>
      <svg
        viewBox={`0 0 ${width} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`Events over time from ${label(0)} to ${label(bars.length)}, in bars of ${formatDuration(stepMs)}`}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setPointer({ over: barUnder(event), from: barUnder(event) });
        }}
        onPointerMove={(event) => setPointer({ over: barUnder(event), from })}
        onPointerLeave={() => setPointer({})}
        onPointerUp={() => {
          if (chosen && from !== undefined) chooseRange(source, timeAt(chosen[0]), timeAt(chosen[1]));
          setPointer({});
        }}
      >
        {chosen && <rect x={chosen[0]} width={chosen[1] - chosen[0]} height={100} />}
        {pathsOf(data).map((path, layer) => (
          <path key={LAYERS[layer][0]} className={LAYERS[layer][0]} d={path} />
        ))}
      </svg>
      <figcaption>
        {chosen && sums ? (
          <span>
            {dotted(
              `${label(chosen[0])} to ${label(chosen[1])}`,
              plural(
                sums.reduce((sum, count) => sum + count),
                "event",
              ),
              sums[0] > 0 && plural(sums[0], "error"),
              sums[1] > 0 && plural(sums[1], "warning"),
            )}
          </span>
        ) : (
          [0, 1, 2, 3].map((quarter) => <span key={quarter}>{label((width * quarter) / 4)}</span>)
        )}
      </figcaption>
    </>
  );
}

export function Histogram({
  source,
  view,
  isSearching,
}: {
  source: SourceId;
  view: ViewSpec;
  isSearching: boolean;
}): ReactNode {
  // Counting would take time from the search, and be done again when that ends.
  const { value: data } = useAnswer("histogram", isSearching ? null : [view], view.sources);
  return (
    <figure className="histogram">
      {data ? <Chart source={source} data={data} /> : <p>{data === null && "No times to chart"}</p>}
    </figure>
  );
}
