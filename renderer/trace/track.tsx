import { type Dispatch, type DOMAttributes, type ReactNode, type SetStateAction, useRef } from "react";
import { formatDuration } from "../../shared/model/units.ts";
import { panBy, type Zoom, zoomBy } from "./waterfall.ts";

interface HeadProps {
  isTimed: boolean;
  spanMs: number | null;
  zoom: Zoom;
  turn: string;
}

/** Says what the bars mean: an axis where one holds for all rows, and words where none does. */
export function TrackHead({ isTimed, spanMs, zoom, turn }: HeadProps): ReactNode {
  const magnified = zoom.to - zoom.from < 1 ? ` · ${(1 / (zoom.to - zoom.from)).toFixed(1)}×` : "";
  return (
    <div className="list-head step-row">
      <span>Step</span>
      <span className="right">Duration</span>
      {spanMs === null ? (
        <span className="clipped" title={isTimed ? undefined : "Start times were not recorded"}>
          {isTimed ? `Within ${turn}` : "In order"}
          {!isTimed && <span className="when-wide">, start times not recorded</span>}
          {magnified}
        </span>
      ) : (
        <span className="axis">
          {[0, 0.5, 1].map((share) => (
            <span key={share}>{formatDuration((zoom.from + (zoom.to - zoom.from) * share) * spanMs)}</span>
          ))}
        </span>
      )}
    </div>
  );
}

function trackUnder(target: EventTarget): DOMRect | undefined {
  return (target as Element).closest(".track")?.getBoundingClientRect();
}

/** Over the bars: a pinch or Ctrl and the wheel zooms, and a drag or a sideways scroll pans. */
export function useTrackGestures(setZoom: Dispatch<SetStateAction<Zoom>>): DOMAttributes<HTMLElement> {
  const drag = useRef<{ x: number; width: number }>(undefined);
  return {
    onWheel({ target, ctrlKey, metaKey, shiftKey, deltaX, deltaY, clientX }) {
      const track = trackUnder(target);
      if (!track) return;
      if (ctrlKey || metaKey)
        setZoom((zoom) => zoomBy(zoom, Math.exp(-deltaY / 200), (clientX - track.left) / track.width));
      else if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY))
        setZoom((zoom) => panBy(zoom, (deltaX || deltaY) / track.width));
    },
    onPointerDown({ target, clientX }) {
      const track = trackUnder(target);
      drag.current = track && { x: clientX, width: track.width };
    },
    onPointerMove({ buttons, clientX }) {
      if (!drag.current || buttons !== 1) return;
      const share = (drag.current.x - clientX) / drag.current.width;
      drag.current.x = clientX;
      setZoom((zoom) => panBy(zoom, share));
    },
  };
}
