import { DAY_MS } from "../../model/units.ts";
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

/** A thread stays in the folder of its first day, but each sub-agent goes to that of its own. */
export function laterDays(folder: string, writtenAt: number): string[] {
  const [, root, slash, year, month, day] = /^(.*([\\/]))(20\d\d).(\d\d).(\d\d)$/.exec(folder) ?? [];
  const folders: string[] = [];
  // Folders go by local time, which may be a day ahead.
  const last = Math.min(writtenAt, Date.now()) + DAY_MS;
  for (let time = Date.parse(`${year}-${month}-${day}`) + DAY_MS; time <= last; time += DAY_MS)
    folders.push(root + new Date(time).toISOString().slice(0, 10).replaceAll("-", slash));
  return folders;
}
