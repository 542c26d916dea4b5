import { type ReactNode, useEffect, useState } from "react";
import { host } from "../engine/host.ts";

/** The whole window takes dropped files. */
export function DropTarget({ children }: { children: ReactNode }): ReactNode {
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", listener: (event: DragEvent) => void): void =>
      window.addEventListener(type, listener, { signal: listening.signal });
    on("dragover", (event) => {
      event.preventDefault();
      setIsOver(host.canChooseFiles && (event.dataTransfer?.types.includes("Files") ?? false));
    });
    on("dragleave", ({ relatedTarget }) => setIsOver(relatedTarget !== null));
    on("drop", (event) => {
      event.preventDefault();
      setIsOver(false);
      host.openDropped([...(event.dataTransfer?.files ?? [])]);
    });
    return () => listening.abort();
  }, []);
  return (
    <div className="column">
      {children}
      {isOver && <div className="drop-hint">Drop to open</div>}
    </div>
  );
}
