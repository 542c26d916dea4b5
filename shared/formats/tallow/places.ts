import { inHome, type Machine, namedBy, type Place, pathOn, withHome } from "../places.ts";

const app = "tallow";

/** `<project folder>:<home>`, where either may begin with a drive's letter. */
const WORK_DIR = /^[ \t]*(?![#\s])(?:[a-z]:(?=[\\/]))?[^:\n]+:[ \t]*(\S.*?)\s*$/gim;

/** Each project may have a home of its own, so all are in use at once. */
function homes(machine: Machine): string[] {
  const lines = machine.read(inHome(machine, ".config", "tallow-work-dirs")).matchAll(WORK_DIR);
  const ofProjects = [...lines].map(([, home]) => withHome(machine, home));
  return [...namedBy(machine, "TALLOW_HOME"), ...ofProjects, inHome(machine, ".tallow")];
}

/** Outside tallow's own command, its debug extension goes by two more variables. */
export function debugLogPlaces(machine: Machine): Place[] {
  const folders = [...homes(machine), ...namedBy(machine, "TALLOW_CODING_AGENT_DIR", "PI_CODING_AGENT_DIR")];
  return folders.map((home) => ({ app, file: pathOn(machine, home, "debug.log") }));
}

export function crashLogPlaces(machine: Machine): Place[] {
  return homes(machine).map((home) => ({ app, file: pathOn(machine, home, "crash.log") }));
}

/** Its transcripts are pi's. */
export function sessionPlaces(machine: Machine): Place[] {
  return homes(machine).map((home) => ({
    app,
    folder: pathOn(machine, home, "sessions"),
    depth: 1,
    names: /\.jsonl$/,
  }));
}
