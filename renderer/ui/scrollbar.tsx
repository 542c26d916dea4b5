import { type PointerEvent, type ReactNode, useRef } from "react";

interface ScrollbarProps {
  /** Both from 0 to 1. */
  position: number;
  size: number;
  onMove(position: number): void;
  children?: ReactNode;
}

/** For the pointer only: the list that it belongs to has keys for the same moves. */
export function Scrollbar({ position, size, onMove, children }: ScrollbarProps): ReactNode {
  const thumb = useRef<HTMLDivElement>(null);
  /** Where on the thumb the pointer holds it. */
  const grip = useRef(0);

  function move({ currentTarget, clientY, pointerId }: PointerEvent): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { top, height } = currentTarget.getBoundingClientRect();
    onMove(Math.max(0, Math.min(1, (clientY - grip.current - top) / (height - (thumb.current?.offsetHeight ?? 0)))));
  }

  function grab(event: PointerEvent): void {
    const { top = 0, height = 0 } = thumb.current?.getBoundingClientRect() ?? {};
    const isOnThumb = event.target === thumb.current;
    grip.current = isOnThumb ? event.clientY - top : height / 2;
    event.currentTarget.setPointerCapture(event.pointerId);
    event.preventDefault();
    if (!isOnThumb) move(event);
  }

  const top = `${Math.min(1, position) * 100}%`;
  return (
    <div className="scrollbar" aria-hidden onPointerDown={grab} onPointerMove={move}>
      {children}
      <div ref={thumb} className="scrollbar-thumb" style={{ top, height: `${size * 100}%`, translate: `0 -${top}` }} />
    </div>
  );
}
