import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import type { OverlayRow } from "../../shared/model/overlay.ts";
import { formatCount } from "../../shared/model/units.ts";
import { rowAfterKey } from "../ui/list-keys.ts";
import { type ListHandle, LongList } from "../ui/long-list.tsx";

const yesOrNo = (flag: number | null): string | null => (flag === null ? null : flag ? "yes" : "no");
const counted = (count: number | null): string | null => (count === null ? null : formatCount(count));

const COLUMNS: [title: string, read: (row: OverlayRow) => string | null][] = [
  ["Role", ({ role }) => role],
  ["Streaming (s)", ({ s }) => yesOrNo(s)],
  ["Markdown (m)", ({ m }) => yesOrNo(m)],
  ["Items (ti)", ({ ti }) => counted(ti)],
  ["Bytes (c)", ({ c }) => counted(c)],
  ["Trace", ({ trace }) => trace],
];

interface Props {
  rows: OverlayRow[];
  /** As they were one event earlier, to show what changed. */
  before: OverlayRow[] | undefined;
  /** The message that the chart and the picture are of. */
  drawn: number | undefined;
  onChoose: ((index: number) => void) | undefined;
}

export function OverlayTable({ rows, before, drawn, onChoose }: Props): ReactNode {
  const list = useRef<ListHandle>(null);
  useEffect(() => {
    if (drawn !== undefined) list.current?.reveal(drawn, "nearest");
  }, [drawn]);

  function walk(event: KeyboardEvent): void {
    const next = onChoose && rowAfterKey(event, drawn, rows.length, 10);
    if (next !== undefined && next !== drawn) onChoose?.(next);
  }

  return (
    <div className="column overlay-table">
      <div className="list-head overlay-row" aria-hidden>
        <span>#</span>
        {COLUMNS.map(([title]) => (
          <span key={title} className="clipped">
            {title}
          </span>
        ))}
      </div>
      <LongList
        ref={list}
        role="grid"
        aria-label="Overlay"
        aria-rowcount={rows.length}
        tabIndex={0}
        count={rows.length}
        rowHeight={28}
        onKeyDown={walk}
      >
        {(index) => (
          <div
            role="row"
            aria-rowindex={index + 1}
            aria-selected={index === drawn}
            className="list-row overlay-row mono"
            onClick={() => onChoose?.(index)}
          >
            <span role="gridcell" className="muted">
              {index}
            </span>
            {COLUMNS.map(([title, read]) => {
              const value = read(rows[index]);
              const isChanged = before !== undefined && (!before[index] || read(before[index]) !== value);
              const isDim = value === null || value === "no" || value === "none" || rows[index].isInferred;
              return (
                <span
                  role="gridcell"
                  key={title}
                  title={rows[index].isInferred ? "Inferred: no event is about this message" : title}
                >
                  <span className={isChanged ? "changed" : isDim ? "muted" : undefined}>{value ?? "unknown"}</span>
                  {title === "Role" && value !== null && rows[index].isInferred && <span className="muted">?</span>}
                </span>
              );
            })}
          </div>
        )}
      </LongList>
    </div>
  );
}
