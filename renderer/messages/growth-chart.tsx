import type { ReactNode } from "react";
import type { Growth, MessageDrawing } from "../../shared/model/overlay.ts";
import { formatBytes, formatDuration } from "../../shared/model/units.ts";
import { inOrder } from "../ui/words.tsx";

/** A period narrower than this share of the chart has its name in its tooltip only. */
const MIN_LABELLED_SHARE = 0.1;

function Plot({ growth: { start, end, points, periods }, now }: { growth: Growth; now: number | null }): ReactNode {
  const most = Math.max(1, ...points.map(({ bytes }) => bytes));
  const x = (time: number): number => Math.max(0, Math.min(100, ((time - start) / (end - start)) * 100));
  const y = (bytes: number): number => 100 - (bytes / most) * 96;
  // The length holds until the next append, so the line rises in steps.
  const line = `M0 100${points.map(({ time, bytes }) => `H${x(time)}V${y(bytes)}`).join("")}H100`;
  const bands = periods.map((period) => {
    const width = x(period.end) - x(period.start);
    return (
      // biome-ignore lint/correctness/useJsxKeyInIterable: inOrder gives the keys
      <span
        className={period.isTool ? "period tool" : "period"}
        style={{ left: `${x(period.start)}%`, width: `${width}%` }}
        title={`${period.label}, ${formatDuration(period.end - period.start)}`}
      >
        {width >= MIN_LABELLED_SHARE * 100 && period.label}
      </span>
    );
  });
  return (
    <div className="plot">
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        aria-label={`It grew to ${formatBytes(points.at(-1)?.bytes ?? 0)} in ${formatDuration(end - start)}`}
      >
        <path className="area" d={`${line}V100Z`} />
        <path className="line" d={line} />
      </svg>
      <div className="periods">{inOrder(bands)}</div>
      {now !== null && <i className="now" style={{ left: `${x(now)}%` }} />}
    </div>
  );
}

export function GrowthChart({ drawing, now }: { drawing: MessageDrawing | null; now: number | null }): ReactNode {
  const growth = drawing?.growth;
  return (
    <figure className="growth">
      <figcaption>
        <span className="grow">Content length{drawing && ` of message ${drawing.index}`}</span>
        {growth && `${formatBytes(growth.points.at(-1)?.bytes ?? 0)} in ${formatDuration(growth.end - growth.start)}`}
      </figcaption>
      {growth ? (
        <Plot growth={growth} now={now} />
      ) : (
        <p className="plot no-data">
          {drawing ? "This message was not streamed in this log." : "No answer has started yet."}
        </p>
      )}
    </figure>
  );
}
