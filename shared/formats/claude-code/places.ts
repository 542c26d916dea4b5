import { inHome, type Machine, namedBy, type Place, pathOn } from "../places.ts";

/** A sub-agent's file opens with its session. Version 2.0 keeps it beside the sessions, and later ones further down. */
const SESSION = /^(?!agent-|journal\.jsonl$).*\.jsonl$/;

export function places(machine: Machine): Place[] {
  const roots = [
    ...namedBy(machine, "CLAUDE_CONFIG_DIR"),
    inHome(machine, ".claude"),
    inHome(machine, ".config", "claude"),
  ];
  return roots.map((root) => ({
    app: "Claude Code",
    folder: pathOn(machine, root, "projects"),
    depth: 1,
    names: SESSION,
  }));
}
