import { Bookmark, CircleX, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatDuration } from "../../shared/model/units.ts";
import type { EventRow, TimelineRow } from "../../shared/protocol.ts";
import type { Preferences } from "../../shared/settings.ts";
import { alertOfMarks, Marks } from "../findings/marks.tsx";
import { FilterButtons } from "../ui/filter-buttons.tsx";
import { clock, fullTime, timeRemark } from "../ui/time.ts";
import type { Highlight } from "../ui/words.tsx";
import { LogText, PhraseText } from "../ui/words.tsx";

export const ROW_HEIGHT = 26;
export const SELECTED_ROW_ID = "selected-event";

type Times = Preferences["times"];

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
  row: TimelineRow;
  before: EventRow | undefined;
  index: number;
  /** Whether the view is in file or time order, so that a jump in time says something. */
  isInOrder: boolean;
  times: Times;
  columns: string[];
  /** Given where several sources are merged. */
  sourceName: string | undefined;
  /** The row that the inspector shows. A range selects others with it. */
  isCurrent: boolean;
  isSelected: boolean;
  isBookmarked: boolean;
  highlight: Highlight | undefined;
  onSelect(isExtending: boolean): void;
}

export function TimelineRowView({
  row,
  before,
  index,
  isInOrder,
  times,
  columns,
  sourceName,
  isCurrent,
  isSelected,
  isBookmarked,
  highlight,
  onSelect,
}: RowProps): ReactNode {
  const { line, ref, time, level, kind, stepKind, summary, durationMs, marker, isContext, cells } = row;
  const [isHovered, setIsHovered] = useState(false);
  const alert = alertOf(row);
  // The files of one source follow each other whole, so a step back in time between them says nothing.
  const isBackInNextFile =
    before?.ref.source === ref.source && before.file !== row.file && (time ?? 0) < (before.time ?? 0);
  const remark =
    isInOrder && !isBackInNextFile && time !== null && before?.time ? timeRemark(time, before.time, times) : undefined;
  const AlertIcon = alert === "bad" ? CircleX : TriangleAlert;
  return (
    <div
      role="row"
      id={isCurrent ? SELECTED_ROW_ID : undefined}
      aria-rowindex={index + 1}
      aria-selected={isSelected}
      className={`list-row event-row ${marker ? "marked" : ""} ${isContext ? "context" : ""}`}
      data-alert={alert === "bad" ? alert : (alertOfMarks(row.findings) ?? alert)}
      data-kind={stepKind ?? ""}
      onClick={({ shiftKey }) => onSelect(shiftKey)}
      onPointerMove={() => setIsHovered(true)}
      onPointerLeave={() => setIsHovered(false)}
    >
      {sourceName !== undefined && (
        <span role="gridcell" className="clipped muted" title={sourceName}>
          {sourceName}
        </span>
      )}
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
        {isBookmarked && <Bookmark className="bookmarked" role="img" aria-label="Bookmarked" />}
        <Marks findings={row.findings} />
        {remark && (
          <span className="badge muted" title="Compared with the time of the row above">
            {remark}
          </span>
        )}
        {marker && <span className="badge warn">{marker}</span>} <PhraseText words={summary} highlight={highlight} />
      </span>
      {columns.map((path, at) => (
        <span role="gridcell" key={path} className="clipped filterable" title={cells[at]}>
          <LogText text={cells[at] ?? ""} highlight={highlight} />
          {isHovered && cells[at] && <FilterButtons path={path} value={cells[at]} isPointerOnly />}
        </span>
      ))}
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
