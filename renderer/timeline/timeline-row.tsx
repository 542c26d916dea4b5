import { CircleX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { formatDuration } from "../../shared/model/units.ts";
import type { EventRow } from "../../shared/protocol.ts";
import type { Preferences } from "../../shared/settings.ts";
import { clock, fullTime } from "../ui/time.ts";
import { PhraseText } from "../ui/words.tsx";

export const ROW_HEIGHT = 26;
export const SELECTED_ROW_ID = "selected-event";

type Times = Preferences["times"];

export function TimelineHead({ isDatabase, times }: { isDatabase: boolean; times: Times }): ReactNode {
  return (
    <div className="list-head event-row" aria-hidden>
      <span className="right">{isDatabase ? "Index" : "Line"}</span>
      <span>{times === "gap" ? "Gap" : "Time"}</span>
      <span>Event</span>
      <span>Summary</span>
      <span className="right">Duration</span>
    </div>
  );
}

export function alertOf({ level }: EventRow): "bad" | "warn" | undefined {
  return level === "error" || level === "fatal" ? "bad" : level === "warn" ? "warn" : undefined;
}

function timeOf({ time }: EventRow, before: EventRow | undefined, times: Times): string {
  if (time === null) return "";
  if (times !== "gap" || !before?.time) return clock(time, times);
  return `${time < before.time ? "−" : "+"}${formatDuration(Math.abs(time - before.time))}`;
}

/** Durations run from a millisecond to minutes, so the bar's scale is logarithmic. */
function barWidth(durationMs: number): number {
  return Math.min(40, 3 + Math.log10(1 + durationMs) * 7);
}

interface RowProps {
  row: EventRow;
  before: EventRow | undefined;
  index: number;
  times: Times;
  isSelected: boolean;
  onSelect(): void;
}

export function TimelineRow({ row, before, index, times, isSelected, onSelect }: RowProps): ReactNode {
  const { line, ref, time, level, kind, stepKind, summary, durationMs, marker } = row;
  const alert = alertOf(row);
  const AlertIcon = alert === "bad" ? CircleX : TriangleAlert;
  return (
    <div
      role="row"
      id={isSelected ? SELECTED_ROW_ID : undefined}
      aria-rowindex={index + 1}
      aria-selected={isSelected}
      className={marker ? "list-row event-row marked" : "list-row event-row"}
      data-alert={alert}
      data-kind={stepKind ?? ""}
      onClick={onSelect}
    >
      <span role="gridcell" className="right muted">
        {line ?? ref.offset}
      </span>
      <span role="gridcell" className="muted" title={time === null ? undefined : fullTime(time, times)}>
        {timeOf(row, before, times)}
      </span>
      <span role="gridcell" className={`event-kind clipped ${alert ?? ""}`} title={level ?? undefined}>
        {alert && <AlertIcon role="img" aria-label={level ?? undefined} />}
        {kind}
      </span>
      <span role="gridcell" className="event-summary clipped">
        {marker && <span className="badge warn">{marker}</span>} <PhraseText words={summary} />
      </span>
      <span role="gridcell" className="event-duration muted">
        {durationMs !== null && (
          <>
            <i style={{ width: barWidth(durationMs) }} />
            <span>{formatDuration(durationMs)}</span>
          </>
        )}
      </span>
    </div>
  );
}
