import { CircleCheck } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { bisect } from "../../shared/model/table.ts";
import { plural } from "../../shared/model/units.ts";
import type { TraceShape } from "../../shared/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { type Move, sameConversation, selectStep, setPaused } from "../state/actions.ts";
import { isPaused, useApp } from "../state/store.ts";
import { useCommands } from "../state/view-commands.ts";
import { Empty } from "../ui/empty.tsx";
import { focusFindField } from "../ui/find-field.tsx";
import { rowAfterKey } from "../ui/list-keys.ts";
import { type ListHandle, LongList } from "../ui/long-list.tsx";
import { useNow } from "../ui/use-now.ts";
import { usePageRange } from "../ui/use-page-range.ts";
import { patternFor } from "../ui/words.tsx";
import { SELECTED_STEP_ID, STEP_ROW_HEIGHT, StepRowView } from "./step-row.tsx";
import { TraceToolbar } from "./trace-toolbar.tsx";
import { TrackHead, useTrackGestures } from "./track.tsx";
import { essential, hasChildren, parentsOf, shownPositions, troubled } from "./tree.ts";
import { isOpen, latestTime, layOut, panBy, type Scale, WHOLE_TRACK, zoomBy, zoomTo } from "./waterfall.ts";

/** A step with no end is taken to be running for this long after the last sign of life. */
const MAY_BE_RUNNING_MS = 3_600_000;
const ZOOM_STEP = 1.6;

/** Up to when open steps are drawn: the present while they may still be running, and else the last known moment. */
function useHorizon(shape: TraceShape): { horizon: number; isLive: boolean } {
  const latest = useMemo(() => latestTime(shape), [shape]);
  const hasOpenStep = useMemo(() => shape.flags.some((_, position) => isOpen(shape, position)), [shape]);
  const until = hasOpenStep && latest < Date.now() + 5000 ? latest + MAY_BE_RUNNING_MS : 0;
  // Laying out a huge tree several times a second would cost more than the motion is worth.
  const interval = shape.steps.length < 20_000 ? 250 : 2000;
  const now = useNow(interval, until);
  return { horizon: now < until ? Math.max(latest, now - (now % interval)) : latest, isLive: now < until };
}

export function TraceTree({
  shape,
  turn,
  firstScale,
}: {
  shape: TraceShape;
  turn: string;
  firstScale: Scale;
}): ReactNode {
  const { ref } = shape;
  const list = useRef<ListHandle>(null);
  const [collapsed, setCollapsed] = useState<ReadonlySet<number>>(new Set());
  const [isFailuresOnly, setIsFailuresOnly] = useState(false);
  const [showsAllSpans, setShowsAllSpans] = useState(false);
  const [scale, setScale] = useState(firstScale);
  const [zoom, setZoom] = useState(WHOLE_TRACK);
  const [sought, setSought] = useState("");
  const selectedStep = useApp(({ selection }) =>
    sameConversation(selection?.step, ref) ? selection?.step?.step : undefined,
  );
  const reveals = useApp((state) => state.reveals);
  const isHeld = useApp((state) => isPaused(state, ref.source));
  const { horizon, isLive } = useHorizon(shape);

  const [firstSize] = useState(shape.steps.length);
  const isGrowing = isLive || shape.steps.length > firstSize;
  const parents = useMemo(() => parentsOf(shape), [shape]);
  const trouble = useMemo(() => troubled(shape, parents), [shape, parents]);
  const essentials = useMemo(() => essential(shape, parents, trouble), [shape, parents, trouble]);
  const only = isFailuresOnly ? trouble : showsAllSpans ? undefined : essentials;
  const shown = useMemo(() => shownPositions(shape, collapsed, only), [shape, collapsed, only]);
  const waterfall = useMemo(() => layOut(shape, parents, scale, horizon), [shape, parents, scale, horizon]);
  const selected = useMemo(() => (selectedStep ? shape.steps.indexOf(selectedStep) : -1), [shape, selectedStep]);
  const indexOf = (position: number): number => bisect(shown.length, (index) => shown[index] >= position);

  const range = usePageRange(25);
  const wanted = Array.from(
    shown.subarray(range.start, range.start + range.count),
    (position) => shape.steps[position],
  );
  const rows = new Map(useAnswer("stepRows", [ref, wanted], [ref.source]).value?.map((row) => [row.step, row]));
  const found = useAnswer("findSteps", sought === "" ? null : [ref, sought], [ref.source]);
  const gestures = useTrackGestures(setZoom);

  // A step chosen elsewhere is unfolded, then brought into sight.
  const [revealed, setRevealed] = useState<string>();
  const toReveal = selected > 0 ? `${reveals}` : undefined;
  useEffect(() => {
    if (toReveal === undefined || toReveal === revealed) return;
    const above = new Set<number>();
    for (let position = parents[selected]; position > 0; position = parents[position]) above.add(shape.steps[position]);
    if (!above.isDisjointFrom(collapsed)) setCollapsed(collapsed.difference(above));
    else if (isFailuresOnly && trouble[selected] === 0) setIsFailuresOnly(false);
    else if (only?.[selected] === 0) setShowsAllSpans(true);
    else {
      list.current?.reveal(indexOf(selected), "middle");
      setRevealed(toReveal);
    }
  });

  const select = (position: number, move: Move): void => selectStep({ ...ref, step: shape.steps[position] }, move);
  const toggle = (position: number): void =>
    setCollapsed(collapsed.symmetricDifference(new Set([shape.steps[position]])));
  const fitTo = (position: number): void => {
    const margin = (waterfall.to[position] - waterfall.from[position]) * 0.05 || 0.005;
    setZoom(zoomTo(waterfall.from[position] - margin, waterfall.to[position] + margin));
  };
  const walkTo = (position: number): void => {
    select(position, "walk");
    list.current?.reveal(indexOf(position), "nearest");
  };

  function foldOrWalk(direction: "in" | "out"): void {
    if (selected <= 0) return;
    const isUnfolded = hasChildren(shape, selected, only) && !collapsed.has(shape.steps[selected]);
    if (direction === "out" ? isUnfolded : hasChildren(shape, selected, only) && !isUnfolded) toggle(selected);
    else if (direction === "out" && parents[selected] > 0) walkTo(parents[selected]);
    else if (direction === "in" && isUnfolded && indexOf(selected) + 1 < shown.length)
      walkTo(shown[indexOf(selected) + 1]);
  }

  function onKey(event: KeyboardEvent): void {
    const { first = 0, last = 0 } = list.current?.inSight() ?? {};
    const next = rowAfterKey(
      event,
      selected > 0 ? indexOf(selected) : undefined,
      shown.length,
      Math.max(1, last - first - 1),
      first,
    );
    if (next !== undefined) walkTo(shown[next]);
    const actions: Record<string, () => void> = {
      ArrowLeft: () => (event.shiftKey ? setZoom(panBy(zoom, -0.2)) : foldOrWalk("out")),
      ArrowRight: () => (event.shiftKey ? setZoom(panBy(zoom, 0.2)) : foldOrWalk("in")),
      " ": () => selected > 0 && toggle(selected),
      "+": () => setZoom(zoomBy(zoom, ZOOM_STEP)),
      "=": () => setZoom(zoomBy(zoom, ZOOM_STEP)),
      "-": () => setZoom(zoomBy(zoom, 1 / ZOOM_STEP)),
      0: () => setZoom(WHOLE_TRACK),
      z: () => selected > 0 && fitTo(selected),
    };
    if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  }

  function goToMatch(direction: 1 | -1): void {
    const matches = new Set(found.value);
    const { length } = shape.steps;
    for (let distance = 1; distance <= length && matches.size > 0; distance++) {
      const position = (Math.max(0, selected) + distance * direction + length) % length;
      if (!matches.has(shape.steps[position])) continue;
      select(position, "jump");
      return;
    }
  }

  useCommands({ find: focusFindField, findNext: () => goToMatch(1), findPrevious: () => goToMatch(-1) });

  const highlight = patternFor(sought);
  return (
    <div className="column trace" {...gestures}>
      <TraceToolbar
        sought={sought}
        matches={found.args?.[1] === sought ? found.value : undefined}
        selectedStep={selectedStep}
        onSeek={setSought}
        onMatch={goToMatch}
        isFailuresOnly={isFailuresOnly}
        onFailuresOnly={setIsFailuresOnly}
        isFolded={collapsed.size > 0}
        onFold={() =>
          setCollapsed(
            new Set(collapsed.size > 0 ? [] : shape.steps.filter((_, position) => shape.depths[position] === 1)),
          )
        }
        onZoom={(direction) => setZoom(direction === 0 ? WHOLE_TRACK : zoomBy(zoom, ZOOM_STEP ** direction))}
        isZoomed={zoom.to - zoom.from < 1}
        turn={turn}
        scale={scale}
        onScale={(next) => {
          setScale(next);
          setZoom(WHOLE_TRACK);
        }}
      />
      {essentials && !isFailuresOnly && (
        <label className="actions muted other-spans">
          <input type="checkbox" checked={showsAllSpans} onChange={() => setShowsAllSpans(!showsAllSpans)} />
          Show {plural(essentials.filter((mark) => mark === 0).length, "span")} with no model call, tool call or failure
        </label>
      )}
      <TrackHead isTimed={shape.isTimed} spanMs={waterfall.spanMs} zoom={zoom} turn={turn} />
      {shown.length === 0 && (
        <Empty icon={CircleCheck} title="Nothing failed">
          No step here failed, was refused or was left unfinished.
        </Empty>
      )}
      {shown.length > 0 && (
        <LongList
          ref={list}
          role="tree"
          aria-label="Trace"
          aria-activedescendant={selectedStep && rows.has(selectedStep) ? SELECTED_STEP_ID : undefined}
          tabIndex={0}
          count={shown.length}
          rowHeight={STEP_ROW_HEIGHT}
          isPinned={isGrowing && !isHeld}
          onUnpin={() => isGrowing && setPaused(ref.source, true)}
          onSight={range.show}
          onKeyDown={onKey}
        >
          {(index) => {
            const position = shown[index];
            const row = rows.get(shape.steps[position]);
            if (!row) return null;
            const inSight = (share: number): number => (share - zoom.from) / (zoom.to - zoom.from);
            const isFolded = collapsed.has(row.step);
            return (
              <StepRowView
                row={row}
                depth={shape.depths[position]}
                isExpanded={hasChildren(shape, position, only) ? !isFolded : undefined}
                hidesTrouble={isFolded && trouble[position] === 1}
                isSelected={position === selected}
                runningMs={isLive && isOpen(shape, position) ? horizon - shape.starts[position] : null}
                bar={{
                  from: inSight(waterfall.from[position]),
                  to: inSight(waterfall.to[position]),
                  isTimed: shape.isTimed,
                }}
                highlight={highlight}
                onSelect={() => select(position, "click")}
                onToggle={() => toggle(position)}
                onFit={() => fitTo(position)}
              />
            );
          }}
        </LongList>
      )}
    </div>
  );
}
