import { inHome, type Machine, namedBy, type Place, pathOn } from "../places.ts";
import { sessionPlaces } from "../tallow/places.ts";

export function places(machine: Machine): Place[] {
  const roots = [...namedBy(machine, "PI_CODING_AGENT_DIR"), inHome(machine, ".pi", "agent")];
  const folders = [
    ...namedBy(machine, "PI_CODING_AGENT_SESSION_DIR"),
    ...roots.map((root) => pathOn(machine, root, "sessions")),
  ];
  // tallow comes first, so that a folder which both name is called its own.
  return [...sessionPlaces(machine), ...folders.map((folder) => ({ app: "pi", folder, depth: 1, names: /\.jsonl$/ }))];
}
