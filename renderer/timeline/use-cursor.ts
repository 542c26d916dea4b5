import { type KeyboardEvent, type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Landing, SourceId, TimelinePage, ViewSpec } from "../../shared/protocol.ts";
import { engine } from "../engine/connection.ts";
import { type Move, sameEvent, selectEvent, setPaused } from "../state/actions.ts";
import { isPaused, useApp } from "../state/store.ts";
import { rowAfterKey } from "../ui/list-keys.ts";
import type { ListHandle } from "../ui/long-list.tsx";

export interface Cursor {
  /** Where the selected event stands, which keys move from even when it is out of sight. */
  position: number | undefined;
  /** The selected rows, from first to last. */
  range: [number, number] | undefined;
  select(landing: Landing, move: Move, isExtending?: boolean): void;
  /** Selects a row that was asked for, and brings it into sight. */
  land(landing: Landing): void;
  onKey(event: KeyboardEvent): void;
  /** The row that a move in a direction starts from. */
  origin(direction: 1 | -1): number;
}

interface Options {
  source: SourceId;
  list: RefObject<ListHandle | null>;
  /** The view that is asked for, and the one that the page is of. */
  view: ViewSpec;
  shownView: ViewSpec | undefined;
  page: TimelinePage | undefined;
}

/** Keeps the one selection and the timeline's rows in step. */
export function useCursor({ source, list, view, shownView, page }: Options): Cursor {
  const [{ position, anchor }, setPlace] = useState<{ position?: number; anchor?: number }>({});
  const reveals = useApp((state) => state.reveals);
  /** For keys that come faster than the list is drawn. */
  const latest = useRef(position);
  /** Where the selected event would stand, while the view leaves it out. */
  const gap = useRef<number>(undefined);
  /** How far below the top the selected row stood when another view was asked for. */
  const heldAt = useRef<number>(undefined);
  const settledOn = useRef<string>(undefined);
  const asked = JSON.stringify(view);
  const shown = JSON.stringify(shownView);
  const isSettled = page !== undefined && page.total > 0 && page.progress === 1;

  useLayoutEffect(() => {
    if (asked !== shown && latest.current !== undefined) heldAt.current ??= list.current?.offsetOf(latest.current);
  }, [asked, shown, list]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a reveal asks again for the same view
  useEffect(() => {
    const event = useApp.getState().selection?.event;
    let isWanted = true;
    latest.current = gap.current = undefined;
    setPlace({});
    if (!isSettled) return undefined;
    const spec: ViewSpec = JSON.parse(shown);
    const isHeld = (): boolean => isWanted && (isPaused(useApp.getState(), source) || spec.sort !== undefined);
    // The point of sorting is to see what comes first.
    const isNewlySorted = spec.sort !== undefined && (settledOn.current ?? shown) !== shown;
    if (isNewlySorted || (!event && isHeld() && (settledOn.current ?? shown) !== shown))
      list.current?.reveal(0, "nearest");
    settledOn.current = shown;
    if (event) {
      void engine()
        .positionOf(spec, event)
        .then((landing) => {
          if (!landing || !isWanted || !sameEvent(event, useApp.getState().selection?.event)) return;
          const isShown = sameEvent(landing.ref, event);
          latest.current = isShown ? landing.position : undefined;
          gap.current = isShown ? undefined : landing.position;
          setPlace({ position: latest.current });
          if (isHeld() && !isNewlySorted)
            list.current?.reveal(landing.position, (isShown ? heldAt.current : undefined) ?? "middle");
          heldAt.current = undefined;
        });
    }
    return () => {
      isWanted = false;
    };
  }, [shown, reveals, isSettled, source, list]);

  function select({ position: next, ref }: Landing, move: Move, isExtending = false): void {
    latest.current = next;
    setPlace((place) => ({ position: next, anchor: isExtending ? (place.anchor ?? place.position) : undefined }));
    selectEvent(ref, move);
  }

  /** While following, a selection that has scrolled out of sight is left behind. */
  function isFollowing(): boolean {
    return !isPaused(useApp.getState(), source) && !view.sort;
  }

  function current(direction: number): number | undefined {
    const row = latest.current ?? (gap.current === undefined ? undefined : gap.current - Number(direction > 0));
    return isFollowing() && (row ?? -1) < (list.current?.inSight().first ?? 0) ? undefined : row;
  }

  async function onKey(event: KeyboardEvent): Promise<void> {
    const { first = 0, last = 0 } = list.current?.inSight() ?? {};
    const next = rowAfterKey(
      event,
      current(/^(?:j|ArrowDown|PageDown)$/.test(event.key) ? 1 : -1),
      page?.total ?? 0,
      Math.max(1, last - first - 1),
      isFollowing() ? last : first,
    );
    if (next === undefined) return;
    const { shiftKey, key } = event;
    const resumes = key === "End" && !shiftKey;
    latest.current = next;
    setPaused(source, !resumes);
    list.current?.reveal(next, "nearest");
    const row = page?.items[next - page.start] ?? (await engine().timeline(view, next, 1)).items[0];
    if (row && latest.current === next) select({ position: next, ref: row.ref }, "walk", shiftKey);
    if (resumes) setPaused(source, false);
  }

  return {
    position,
    range:
      position === undefined
        ? undefined
        : [Math.min(position, anchor ?? position), Math.max(position, anchor ?? position)],
    select,
    land(landing) {
      select(landing, "click");
      list.current?.reveal(landing.position, "middle");
    },
    onKey,
    origin(direction) {
      const { first = 0, last = 0 } = list.current?.inSight() ?? {};
      return current(direction) ?? (direction > 0 ? first - 1 : last + 1);
    },
  };
}
