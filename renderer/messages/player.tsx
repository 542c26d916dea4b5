import { ChevronLeft, ChevronRight, Pause, Play } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { dotted } from "../../shared/model/phrase.ts";
import { formatCount } from "../../shared/model/units.ts";
import type { ConversationRef, EventRow, OverlayMoment } from "../../shared/protocol.ts";
import { engine } from "../engine/connection.ts";
import { selectEvent } from "../state/actions.ts";
import { usePreference } from "../state/store.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { clock } from "../ui/time.ts";

const PLAY_STEP_MS = 350;

async function seek(conversation: ConversationRef, moment: OverlayMoment): Promise<void> {
  const event = await engine().seekOverlay(conversation, moment);
  if (event) selectEvent(event, "walk");
}

interface PlayerProps {
  conversation: ConversationRef;
  position: number;
  count: number;
  event: EventRow;
}

/** Moves through a conversation's render events by selecting them, so that every view goes along. */
export function Player({ conversation, position, count, event }: PlayerProps): ReactNode {
  const zone = usePreference("times");
  const [isPlaying, setIsPlaying] = useState(false);
  /** Where the slider is held, which the overlay catches up with. */
  const [held, setHeld] = useState<number>();
  const isAtEnd = position === count - 1;
  const { source, conversation: key } = conversation;
  if (held === position) setHeld(undefined);

  useEffect(() => {
    if (!isPlaying) return undefined;
    const advance = (): unknown =>
      isAtEnd ? setIsPlaying(false) : seek({ source, conversation: key }, { position, change: 1 });
    const timer = setTimeout(advance, PLAY_STEP_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, isAtEnd, position, source, key]);

  async function togglePlay(): Promise<void> {
    if (!isPlaying && isAtEnd) await seek(conversation, { position: 0 });
    setIsPlaying(!isPlaying);
  }

  function scrubTo(next: number): void {
    setHeld(next);
    void seek(conversation, { position: next });
  }

  return (
    <div className="toolbar player">
      <IconButton
        icon={ChevronLeft}
        label="Step back"
        disabled={position === 0}
        onClick={() => seek(conversation, { position: position - 1 })}
      />
      <IconButton icon={isPlaying ? Pause : Play} label={isPlaying ? "Pause playing" : "Play"} onClick={togglePlay} />
      <IconButton
        icon={ChevronRight}
        label="Step forward"
        disabled={isAtEnd}
        onClick={() => seek(conversation, { position: position + 1 })}
      />
      <Button disabled={isAtEnd} onClick={() => seek(conversation, { position, change: 1 })}>
        Next change
      </Button>
      <input
        type="range"
        className="grow"
        aria-label="Moment"
        min={0}
        max={count - 1}
        value={held ?? position}
        onChange={({ target }) => scrubTo(target.valueAsNumber)}
        onBlur={() => setHeld(undefined)}
      />
      <span className="mono muted moment">
        {dotted(`line ${formatCount(event.line ?? 0)}`, event.time !== null && clock(event.time, zone))}
      </span>
    </div>
  );
}
