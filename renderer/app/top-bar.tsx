import { ArrowLeft, ArrowRight, Download, Pause, SquareChevronRight } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { FindingsCount } from "../findings/findings-count.tsx";
import { showTab } from "../state/actions.ts";
import { activeSource, isPaused, TABS, tabOf, useApp } from "../state/store.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { keyLabel } from "../ui/key-label.ts";
import { runCommand } from "./commands.ts";

export function TopBar(): ReactNode {
  const current = useApp((state) => tabOf(state, activeSource(state)));
  const source = useApp((state) => activeSource(state)?.id);
  const isHeld = useApp((state) => isPaused(state, activeSource(state)?.id ?? 0));
  const isReading = useApp(
    (state) => state.isConnected && /^(?:ready|indexing)$/.test(activeSource(state)?.phase ?? ""),
  );
  const canGoBack = useApp(({ past }) => past.length > 0);
  const canGoForward = useApp(({ future }) => future.length > 0);

  function moveAlong({ key, altKey, currentTarget }: KeyboardEvent): void {
    const step = altKey ? 0 : Number(key === "ArrowRight") - Number(key === "ArrowLeft");
    if (step === 0) return;
    const next = (TABS.indexOf(current) + step + TABS.length) % TABS.length;
    showTab(TABS[next]);
    (currentTarget.children[next] as HTMLElement).focus();
  }

  return (
    <div className="top-bar">
      <div role="tablist" aria-label="Views" className="tabs" onKeyDown={moveAlong}>
        {TABS.map((tab) => (
          <button
            type="button"
            role="tab"
            key={tab}
            id={`tab-${tab}`}
            aria-selected={tab === current}
            aria-controls="view"
            tabIndex={tab === current ? 0 : -1}
            onClick={() => showTab(tab)}
          >
            {tab}
            {tab === "Findings" && source !== undefined && <FindingsCount key={source} source={source} />}
          </button>
        ))}
      </div>
      <IconButton icon={ArrowLeft} label="Back" disabled={!canGoBack} onClick={() => runCommand("back")} />
      <IconButton icon={ArrowRight} label="Forward" disabled={!canGoForward} onClick={() => runCommand("forward")} />
      <IconButton icon={Download} label="Export" onClick={() => runCommand("export")} />
      <button
        type="button"
        className={isHeld || !isReading ? "button follow" : "button follow good"}
        title={isHeld ? "Follow the newest events (F)" : "Pause (F)"}
        onClick={() => runCommand("toggleFollow")}
      >
        {isHeld ? <Pause /> : <span className="dot" />}
        {isHeld ? "Paused" : isReading ? "Following" : "Waiting"}
      </button>
      <Button
        className="button muted"
        aria-label={`Commands ${keyLabel("Mod+k")}`}
        title="Commands"
        onClick={() => runCommand("palette")}
      >
        <SquareChevronRight /> <span className="when-roomy">Commands {keyLabel("Mod+k")}</span>
      </Button>
    </div>
  );
}
