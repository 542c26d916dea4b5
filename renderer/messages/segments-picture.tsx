import type { ReactNode } from "react";
import type { MessageDrawing, Segment } from "../../shared/model/overlay.ts";
import { formatCount } from "../../shared/model/units.ts";
import { inOrder } from "../ui/words.tsx";

function describe({ start, end, overlapEnd, remark }: Segment): string {
  if (overlapEnd !== null) return `bytes ${formatCount(start)}–${formatCount(overlapEnd)} drawn twice`;
  return remark ?? (end > start ? `${formatCount(start)}–${formatCount(end)}` : "no text");
}

function SegmentRow({ segment, length }: { segment: Segment; length: number }): ReactNode {
  const { label, start, end, overlapEnd, remark } = segment;
  const span = (to: number): object => ({
    left: `${(start / length) * 100}%`,
    width: `${((to - start) / length) * 100}%`,
  });
  return (
    <li>
      <span className="clipped muted">{label}</span>
      <span className="segment-track">
        <i style={span(end)} />
        {overlapEnd !== null && <i className="overlap" style={span(overlapEnd)} />}
      </span>
      <span className={`right ${overlapEnd !== null ? "bad" : remark ? "warn" : "muted"}`}>{describe(segment)}</span>
    </li>
  );
}

export function SegmentsPicture({ drawing }: { drawing: MessageDrawing | null }): ReactNode {
  const segments = drawing?.segments;
  const length = Math.max(1, ...(segments ?? []).map(({ end }) => end));
  return (
    <figure className="segments">
      <figcaption className="heading">
        Bytes drawn by each segment{drawing && ` of message ${drawing.index}`}
      </figcaption>
      {segments ? (
        // biome-ignore lint/correctness/useJsxKeyInIterable: inOrder gives the keys
        <ol>{inOrder(segments.map((segment) => <SegmentRow segment={segment} length={length} />))}</ol>
      ) : (
        <p className="muted">
          No data. Segments are logged only for a message with a trace, and only by builds that draw its text between
          its tools.
        </p>
      )}
    </figure>
  );
}
