import "./long-list.css";
import { observeElementOffset, useVirtualizer } from "@tanstack/react-virtual";
import {
  type HTMLAttributes,
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { Scrollbar } from "./scrollbar.tsx";

/** The virtualizer holds this many rows at a time: an element cannot be tall enough for millions. */
const WINDOW_ROWS = 4000;
/** The window moves on when the rows in sight come this near to its edge. */
const EDGE_ROWS = 500;

export interface ListHandle {
  /** Brings a row into sight: by the shortest way, to the middle unless it is in sight, or this far below the top. */
  reveal(index: number, where: "nearest" | "middle" | number): void;
  /** How far below the top a row stands, if it is in sight. */
  offsetOf(index: number): number | undefined;
  inSight(): { first: number; last: number };
}

interface LongListProps extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  ref?: Ref<ListHandle>;
  count: number;
  /** Of every row, or with `isMeasured` the least of any. */
  rowHeight: number;
  isMeasured?: boolean;
  /** The row to start at the top. */
  startAt?: number;
  /** Differs when the rows are other ones, whose heights must be measured anew. */
  contentKey?: string;
  /** Keeps the last row in sight as rows are added, until the user scrolls away. */
  isPinned?: boolean;
  onUnpin?(): void;
  onSight?(first: number, last: number): void;
  /** Drawn on the scrollbar's track. */
  marks?: ReactNode;
  children(index: number): ReactNode;
}

/** A place to scroll to: a row, where in the view it goes (0 is the top, 1 the bottom), and pixels beyond that. */
interface Target {
  index: number;
  align: number;
  pixels: number;
  /** Rows that are measured change height as they arrive, so until this time the place is sought again. */
  holdUntil?: number;
}

const HOLD_MS = 700;

function windowAround(index: number, count: number): number {
  return Math.max(0, Math.min(Math.round(index - WINDOW_ROWS / 2), count - WINDOW_ROWS));
}

/** A list of any length: a sliding window of virtualized rows, under a scrollbar that stands for them all. */
export function LongList({
  ref,
  count,
  rowHeight,
  isMeasured,
  contentKey,
  startAt = 0,
  isPinned,
  onUnpin,
  onSight,
  marks,
  children,
  ...rest
}: LongListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [place, setPlace] = useState<{ base: number; target?: Target }>(() => ({
    base: windowAround(startAt, count),
    target: { index: Math.min(startAt, count - 1), align: 0, pixels: 0 },
  }));
  const base = isPinned ? Math.max(0, count - WINDOW_ROWS) : Math.min(place.base, Math.max(0, count - 1));
  if (base !== place.base) setPlace({ base });
  const tellOffset = useRef<(offset: number, isScrolling: boolean) => void>(undefined);
  // A row keeps its key, and with it its measured height, as the window slides.
  const keyOf = useCallback((index: number) => base + index, [base]);

  const virtualizer = useVirtualizer({
    count: Math.min(WINDOW_ROWS, count - base),
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: keyOf,
    overscan: 6,
    useFlushSync: false,
    observeElementOffset(instance, report) {
      tellOffset.current = report;
      return observeElementOffset(instance, report);
    },
  });
  const items = virtualizer.getVirtualItems();
  const first = base + (virtualizer.range?.startIndex ?? 0);
  const last = base + (virtualizer.range?.endIndex ?? 0);
  const pinnedTop = useRef(0);

  /** The virtualizer is told at once. It would hear a frame later, and that frame would be blank. */
  function scrollTo(top: number): void {
    const element = scroller.current;
    if (!element) return;
    element.scrollTop = top;
    pinnedTop.current = element.scrollTop;
    if (element.scrollTop !== virtualizer.scrollOffset) tellOffset.current?.(element.scrollTop, false);
  }

  function goTo(target: Target): void {
    const isInWindow = target.index >= base && target.index < base + WINDOW_ROWS;
    setPlace({
      base: isInWindow ? base : windowAround(target.index, count),
      target: { ...target, holdUntil: isMeasured ? performance.now() + HOLD_MS : 0 },
    });
  }

  const reached = useRef<Target>(undefined);
  useLayoutEffect(() => {
    const { target } = place;
    const element = scroller.current;
    const item =
      target && (reached.current !== target || performance.now() < (target.holdUntil ?? 0))
        ? virtualizer.measurementsCache[target.index - base]
        : undefined;
    if (!element) return;
    if (isPinned) {
      reached.current = target;
      if (target) target.holdUntil = 0;
      scrollTo(element.scrollHeight);
    } else if (target && item) {
      reached.current = target;
      scrollTo(item.start + (item.size - element.clientHeight) * target.align + target.pixels);
    } else if (
      (base > 0 && first < base + EDGE_ROWS) ||
      (base + WINDOW_ROWS < count && last > base + WINDOW_ROWS - EDGE_ROWS)
    ) {
      const pixels = element.scrollTop - (virtualizer.measurementsCache[first - base]?.start ?? 0);
      const next = windowAround(first, count);
      if (next !== base) setPlace({ base: next, target: { index: first, align: 0, pixels } });
    }
  });

  const measuredFor = useRef(`${isMeasured} ${contentKey}`);
  useLayoutEffect(() => {
    const wasMeasured = measuredFor.current.startsWith("true");
    if (measuredFor.current === `${isMeasured} ${contentKey}`) return;
    measuredFor.current = `${isMeasured} ${contentKey}`;
    if (!isMeasured && !wasMeasured) return;
    virtualizer.measure();
    if (isMeasured !== wasMeasured && !isPinned) goTo({ index: first, align: 0, pixels: 0 });
  });

  useEffect(() => onSight?.(first, last), [onSight, first, last]);

  useImperativeHandle(ref, () => ({
    inSight: () => ({ first, last }),
    offsetOf: (index) =>
      index >= first && index <= last
        ? virtualizer.measurementsCache[index - base].start - (scroller.current?.scrollTop ?? 0)
        : undefined,
    reveal(index, where) {
      const element = scroller.current;
      const item = virtualizer.measurementsCache[index - base];
      const isAbove = item && element ? item.start < element.scrollTop : index <= first;
      const isBelow = item && element ? item.end > element.scrollTop + element.clientHeight : index > first;
      if (typeof where === "number") goTo({ index, align: 0, pixels: -where });
      else if (isAbove || isBelow) goTo({ index, align: where === "middle" ? 0.5 : Number(!isAbove), pixels: 0 });
    },
  }));

  const hidden = count - (last - first + 1);
  function dragTo(share: number): void {
    if (share < 1) onUnpin?.();
    goTo(
      share < 1
        ? { index: Math.round(share * hidden), align: 0, pixels: 0 }
        : { index: count - 1, align: 1, pixels: 0 },
    );
  }

  return (
    <div className="long-list">
      <div
        {...rest}
        ref={scroller}
        className={`long-list-scroller ${rest.className ?? ""}`}
        onWheel={({ deltaY, currentTarget }) => {
          if (place.target) place.target.holdUntil = 0;
          if (deltaY < 0 && currentTarget.scrollTop > 0) onUnpin?.();
        }}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          // Measuring moves the list too, and that is not the user scrolling away.
          if (isPinned && !isMeasured && scrollTop < Math.min(pinnedTop.current, scrollHeight - clientHeight) - 2)
            onUnpin?.();
        }}
      >
        <div role="presentation" style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ key, index, start }) => (
            <div
              key={isMeasured ? `${contentKey} ${key}` : key}
              role="presentation"
              data-index={index}
              ref={isMeasured ? virtualizer.measureElement : undefined}
              style={{ translate: `0 ${start}px`, [isMeasured ? "minHeight" : "height"]: rowHeight }}
            >
              {children(base + index)}
            </div>
          ))}
        </div>
      </div>
      {(hidden > 0 || virtualizer.getTotalSize() > (virtualizer.scrollRect?.height ?? 0)) && (
        <Scrollbar position={hidden > 0 ? first / hidden : 0} size={1 - hidden / count} onMove={dragTo}>
          {marks}
        </Scrollbar>
      )}
    </div>
  );
}

/** The list of the view in front, which keys move in wherever the focus is. */
export function mainList(): HTMLElement | null {
  return document.querySelector(":is([role=tabpanel], .start) .long-list-scroller");
}

/** Gives the keys back to the view, which may have no list just now. */
export function leaveField(): void {
  (document.activeElement as HTMLElement | null)?.blur();
  mainList()?.focus();
}
