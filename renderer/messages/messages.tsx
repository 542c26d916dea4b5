import "./messages.css";
import { type ReactNode, useState } from "react";
import type { ConversationRef, SourceStatus } from "../../shared/protocol.ts";
import { togglePreference } from "../state/preferences.ts";
import { usePreference } from "../state/store.ts";
import { Button } from "../ui/controls.tsx";
import { OverlayView } from "./overlay-view.tsx";
import { Transcript } from "./transcript.tsx";

type Mode = "Transcript" | "On screen";

/** Kept across conversations, which each get a view of their own. */
const lastModes = new Map<number, Mode>();

export function Messages({ source, conversation }: { source: SourceStatus; conversation: ConversationRef }): ReactNode {
  const showsFigures = usePreference("messageFigures");
  const hasOverlay = source.format?.hasOverlay === true;
  // A log's transcript has little text, while its render events are what it is opened for.
  const usual = hasOverlay && source.format?.storage === "log" ? "On screen" : "Transcript";
  const [mode, setMode] = useState<Mode>((hasOverlay && lastModes.get(source.id)) || usual);

  function choose(next: Mode): void {
    lastModes.set(source.id, next);
    setMode(next);
  }

  return (
    <>
      <div className="toolbar messages-bar">
        {hasOverlay &&
          (["Transcript", "On screen"] as const).map((choice) => (
            <Button key={choice} aria-pressed={choice === mode} onClick={() => choose(choice)}>
              {choice}
            </Button>
          ))}
        <span className="grow muted clipped">{mode === "On screen" && "The app's own debug overlay, rebuilt"}</span>
        {mode === "Transcript" && (
          <label className="actions muted">
            <input type="checkbox" checked={showsFigures} onChange={() => togglePreference("messageFigures")} />{" "}
            Per-message overlay
          </label>
        )}
      </div>
      {mode === "Transcript" ? (
        <Transcript conversation={conversation} showsFigures={showsFigures} />
      ) : (
        <OverlayView conversation={conversation} />
      )}
    </>
  );
}
