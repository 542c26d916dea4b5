import { inHome, type Machine, namedBy, type Place, pathOn } from "../places.ts";

export function places(machine: Machine): Place[] {
  return [...namedBy(machine, "CODEX_HOME"), inHome(machine, ".codex")].flatMap((root) =>
    ["sessions", "archived_sessions"].map((name) => ({
      app: "Codex",
      folder: pathOn(machine, root, name),
      // Year, month and day.
      depth: 3,
      names: /^rollout-.*\.jsonl(?:\.zst)?$/,
    })),
  );
}
