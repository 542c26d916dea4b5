import "./timeline.css";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useShallow } from "zustand/shallow";
import { formatCount } from "../../shared/model/units.ts";
import type { SourceId, SourceStatus } from "../../shared/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { KeepChecked } from "../findings/findings-count.tsx";
import { sameEvent, setPaused } from "../state/actions.ts";
import { useBookmarks } from "../state/bookmarks.ts";
import { useColumns } from "../state/preferences.ts";
import { isPaused, shapingOf, useApp, usePreference } from "../state/store.ts";
import { mergedWith, viewOf } from "../state/timeline.ts";
import { runInView } from "../state/view-commands.ts";
import { Failure } from "../ui/guard.tsx";
import { type ListHandle, LongList } from "../ui/long-list.tsx";
import { usePageRange } from "../ui/use-page-range.ts";
import { FieldPanel } from "./field-panel.tsx";
import { Histogram } from "./histogram.tsx";
import { NoRows } from "./no-rows.tsx";
import { TimelineHead } from "./timeline-head.tsx";
import { ROW_HEIGHT, SELECTED_ROW_ID, TimelineRowView } from "./timeline-row.tsx";
import { TimelineToolbar } from "./timeline-toolbar.tsx";
import { useCursor } from "./use-cursor.ts";
import { useFind } from "./use-find.tsx";
import { useTimelineCommands } from "./use-timeline-commands.ts";

const MAX_NAME_LENGTH = 24;

/** Where each source's timeline was left, and how long it was when following paused. It outlives a change of view. */
const leftAt = new Map<SourceId, { view: string; top: number; total: number | undefined }>();

function placeIn(source: SourceId, view: string): { top: number; total: number | undefined } {
  const kept = leftAt.get(source);
  const place = kept?.view === view ? kept : { view, top: 0, total: undefined };
  leftAt.set(source, place);
  return place;
}

export function Timeline({ source }: { source: SourceStatus }): ReactNode {
  const list = useRef<ListHandle>(null);
  /** Whether the query has once been through all that there was. Keeping up after that is no search. */
  const hasSettled = useRef(false);
  const sources = useApp(
    useShallow((state) => state.sources.filter(({ id }) => mergedWith(state, source.id).includes(id))),
  );
  const shaping = useApp((state) => shapingOf(state, source.id));
  const isFollowing = useApp((state) => !isPaused(state, source.id)) && !shaping.isSorted;
  const selected = useApp(({ selection }) => selection?.event);
  const wrapsLines = usePreference("wrapLines");
  const showsHistogram = usePreference("showsHistogram");
  const showsFields = usePreference("showsFields");
  const times = usePreference("times");
  const format = source.format?.id ?? "";
  const columns = useColumns(format);
  const bookmarks = useBookmarks(sources);

  const view = viewOf(
    sources.map(({ id }) => id),
    shaping,
  );
  const place = placeIn(source.id, JSON.stringify(view));
  const range = usePageRange(25, place.top);
  const {
    value: page,
    args,
    error,
  } = useAnswer("timeline", [view, isFollowing ? null : range.start, range.count, columns], view.sources);
  const total = page?.total ?? 0;
  const events = sources.reduce((sum, { events: count }) => sum + count, 0);
  const isIndexing = sources.some(({ phase }) => phase === "indexing");
  const isComplete = page?.progress === 1 && !isIndexing;
  const isCurrent = JSON.stringify(args?.[0]) === JSON.stringify(view);
  if (isCurrent && (isFollowing || !isComplete || total < (place.total ?? Number.POSITIVE_INFINITY)))
    place.total = isComplete ? total : undefined;
  const newRows = shaping.isSorted || !isCurrent ? 0 : total - (place.total ?? total);
  const cursor = useCursor({ source: source.id, list, view, shownView: args?.[0], page });
  const find = useFind(
    source.id,
    view,
    page?.items,
    cursor.position,
    useTimelineCommands({ source: source.id, shaping, view, page, cursor }),
  );

  const isSearching = !isCurrent || (page?.progress !== 1 && !hasSettled.current);
  hasSettled.current = !isSearching;
  const isMerged = sources.length > 1;
  const widths = {
    "--line-digits": Math.max(4, String(Math.max(events, page?.items.at(-1)?.line ?? 0)).length),
    "--extra-columns": "minmax(0, 1fr) ".repeat(columns.length) || undefined,
    "--name-length": Math.min(MAX_NAME_LENGTH, Math.max(6, ...sources.map(({ name }) => name.length))),
  };
  return (
    <div className="column">
      <TimelineToolbar source={source} shaping={shaping} page={page} events={events} />
      {find.bar}
      {isMerged && sources.map(({ id }) => <KeepChecked key={id} source={id} />)}
      {showsHistogram && <Histogram source={source.id} view={view} isSearching={isSearching} />}
      <div className="timeline-body">
        {showsFields && <FieldPanel isSearching={isSearching} view={view} format={format} />}
        <div className={isMerged ? "column grow timeline merged" : "column grow timeline"} style={widths as object}>
          <TimelineHead source={source} isMerged={isMerged} columns={columns} isSorted={shaping.isSorted} />
          {error !== null && <Failure message={error} />}
          {error === null && (total === 0 || page?.error) && (
            <NoRows source={source.id} shaping={shaping} page={page} events={events} isIndexing={isIndexing} />
          )}
          {page && total > 0 && !page.error && (
            <LongList
              ref={list}
              role="grid"
              aria-label="Timeline"
              aria-rowcount={total}
              aria-multiselectable
              aria-activedescendant={
                page.items.some(({ ref }) => sameEvent(ref, selected)) ? SELECTED_ROW_ID : undefined
              }
              tabIndex={0}
              className={wrapsLines ? "wrapped" : undefined}
              count={total}
              rowHeight={ROW_HEIGHT}
              isMeasured={wrapsLines}
              contentKey={JSON.stringify(args?.[0])}
              isPinned={isFollowing}
              onUnpin={() => setPaused(source.id, true)}
              startAt={place.top}
              onSight={(first, last) => {
                place.top = first;
                range.show(first, last);
              }}
              onKeyDown={(event) => {
                if (event.key === "c" && (event.ctrlKey || event.metaKey) && getSelection()?.isCollapsed !== false)
                  runInView("copyLines");
                else cursor.onKey(event);
              }}
              marks={find.marks}
            >
              {(index) => {
                const row = page.items[index - page.start];
                const isCursor = sameEvent(row?.ref, selected);
                const [first = -1, last = -1] = cursor.range ?? [];
                return (
                  row && (
                    <TimelineRowView
                      row={row}
                      before={page.items[index - page.start - 1]}
                      index={index}
                      isInOrder={!shaping.isSorted}
                      times={times}
                      columns={columns}
                      sourceName={isMerged ? sources.find(({ id }) => id === row.ref.source)?.name : undefined}
                      isCurrent={isCursor}
                      isSelected={isCursor || (last > first && index >= first && index <= last)}
                      isBookmarked={bookmarks.some((marked) => sameEvent(marked.row?.ref, row.ref))}
                      highlight={find.highlight}
                      onSelect={(isExtending) => cursor.select({ position: index, ref: row.ref }, "click", isExtending)}
                    />
                  )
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
      </div>
    </div>
  );
}
