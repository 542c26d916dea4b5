import "./timeline.css";
import { ArrowDown, Inbox, SearchX } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { formatCount, plural } from "../../shared/model/units.ts";
import type { SourceStatus, TimelinePage, ViewSpec } from "../../shared/protocol.ts";
import { engine } from "../engine/connection.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { sameEvent, selectEvent, setPaused, setQuery } from "../state/actions.ts";
import { useApp, usePreference } from "../state/store.ts";
import { Button } from "../ui/controls.tsx";
import { Empty, Loading } from "../ui/empty.tsx";
import { Failure } from "../ui/guard.tsx";
import { rowAfterKey } from "../ui/list-keys.ts";
import { type ListHandle, LongList } from "../ui/long-list.tsx";
import { usePageRange } from "../ui/use-page-range.ts";
import { QueryBar } from "./query-bar.tsx";
import { ROW_HEIGHT, SELECTED_ROW_ID, TimelineHead, TimelineRow } from "./timeline-row.tsx";

function NoRows({
  source,
  query,
  page,
}: {
  source: SourceStatus;
  query: string;
  page: TimelinePage | undefined;
}): ReactNode {
  if (page?.error) return <Failure message={page.error} />;
  if (!page || source.phase === "indexing" || page.progress < 1)
    return <Loading>{query === "" ? "Reading…" : "Searching…"}</Loading>;
  if (source.events === 0) {
    return (
      <Empty icon={Inbox} title="Nothing here yet">
        This source is empty. Events appear as they are written.
      </Empty>
    );
  }
  return (
    <Empty
      icon={SearchX}
      title="No events match"
      action={<Button onClick={() => setQuery(source.id, "")}>Clear the query</Button>}
    >
      None of the {plural(source.events, "event")} so far matches this query.
    </Empty>
  );
}

/** How many rows have come since following was paused on this view. */
function useNewRows(isPaused: boolean, view: string, total: number, isComplete: boolean): number {
  const [seen, setSeen] = useState({ view, total, isComplete });
  const isCounting = isPaused && seen.view === view && seen.isComplete && total >= seen.total;
  if (!isCounting && (seen.view !== view || seen.total !== total || seen.isComplete !== isComplete))
    setSeen({ view, total, isComplete });
  return isCounting ? total - seen.total : 0;
}

export function Timeline({ source }: { source: SourceStatus }): ReactNode {
  const list = useRef<ListHandle>(null);
  const query = useApp(({ queries }) => queries[source.id] ?? "");
  const isPaused = useApp(({ paused }) => paused[source.id] === true);
  const selected = useApp(({ selection }) => selection?.event);
  const reveals = useApp((state) => state.reveals);
  const wrapsLines = usePreference("wrapLines");
  const times = usePreference("times");
  const view: ViewSpec = { sources: [source.id], query };
  const range = usePageRange(25);
  const answer = useAnswer("timeline", [view, isPaused ? range.start : null, range.count], view.sources);
  const page = answer.value;
  const total = page?.total ?? 0;
  const shownView = JSON.stringify(answer.args?.[0]);
  const newRows = useNewRows(isPaused, shownView, total, page?.progress === 1 && source.phase === "ready");
  /** Where the selected event stands, which keys move from even when it is out of sight. */
  const cursor = useRef<number>(undefined);

  const isReady = total > 0 && page?.progress === 1;
  useEffect(() => {
    const { selection, paused } = useApp.getState();
    cursor.current = undefined;
    if (!selection?.event || !isReady || reveals < 0) return;
    void engine()
      .positionOf(JSON.parse(shownView), selection.event)
      .then((position) => {
        cursor.current = position ?? undefined;
        if (position !== null && paused[source.id]) list.current?.reveal(position, "middle");
      });
  }, [shownView, reveals, isReady, source.id]);

  async function walk(event: KeyboardEvent): Promise<void> {
    const { first = 0, last = 0 } = list.current?.inSight() ?? {};
    const next = rowAfterKey(
      event,
      isPaused ? cursor.current : undefined,
      total,
      Math.max(1, last - first - 1),
      isPaused ? first : last,
    );
    if (next === undefined) return;
    cursor.current = next;
    const isToEnd = event.key === "End";
    setPaused(source.id, !isToEnd);
    list.current?.reveal(next, "nearest");
    const row = page?.items[next - page.start] ?? (await engine().timeline(view, next, 1)).items[0];
    if (row && cursor.current === next) selectEvent(row.ref, "walk");
    if (isToEnd) setPaused(source.id, false);
  }

  const lineDigits = Math.max(4, String(page?.items.at(-1)?.line ?? 0).length, String(source.events).length);
  const isSelectionInSight = page?.items.some(({ ref }) => sameEvent(ref, selected));
  return (
    <div className="column timeline" style={{ "--line-digits": lineDigits } as object}>
      <QueryBar source={source} matches={query === "" ? undefined : page} />
      <TimelineHead isDatabase={source.format?.storage === "database"} times={times} />
      {answer.error !== null && <Failure message={answer.error} />}
      {answer.error === null && total === 0 && <NoRows source={source} query={query} page={page} />}
      {page && total > 0 && (
        <LongList
          key={`${wrapsLines}`}
          ref={list}
          role="grid"
          aria-label="Timeline"
          aria-rowcount={total}
          aria-activedescendant={isSelectionInSight ? SELECTED_ROW_ID : undefined}
          tabIndex={0}
          className={wrapsLines ? "wrapped" : undefined}
          count={total}
          rowHeight={ROW_HEIGHT}
          isMeasured={wrapsLines}
          isPinned={!isPaused}
          onUnpin={() => setPaused(source.id, true)}
          onSight={range.show}
          onKeyDown={walk}
        >
          {(index) => {
            const row = page.items[index - page.start];
            if (!row) return null;
            const select = (): void => {
              cursor.current = index;
              selectEvent(row.ref, "click");
            };
            return (
              <TimelineRow
                row={row}
                before={page.items[index - page.start - 1]}
                index={index}
                times={times}
                isSelected={sameEvent(row.ref, selected)}
                onSelect={select}
              />
            );
          }}
        </LongList>
      )}
      {newRows > 0 && (
        <button type="button" className="button primary new-rows" onClick={() => setPaused(source.id, false)}>
          <ArrowDown /> {formatCount(newRows)} new {newRows === 1 ? "row" : "rows"}
        </button>
      )}
    </div>
  );
}
