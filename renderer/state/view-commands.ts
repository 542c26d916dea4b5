import { useEffect, useRef } from "react";
import type { CommandId } from "../../shared/commands.ts";
import { showTab } from "./actions.ts";

type Handlers = Partial<Record<CommandId, () => unknown>>;

const mounted = new Set<{ current: Handlers }>();
let waiting: CommandId | undefined;

/** Runs a command in the view that handles it. One that the view in front does not handle is the timeline's. */
export function runInView(id: CommandId): void {
  const handler = [...mounted].map(({ current }) => current[id]).find(Boolean);
  if (handler) void handler();
  else {
    waiting = id;
    showTab("Timeline");
  }
}

/** Handles commands for as long as a view is shown. */
export function useCommands(handlers: Handlers): void {
  const latest = useRef(handlers);
  latest.current = handlers;
  useEffect(() => {
    mounted.add(latest);
    const handler = waiting && latest.current[waiting];
    if (handler) {
      waiting = undefined;
      void handler();
    }
    return () => void mounted.delete(latest);
  }, []);
}
