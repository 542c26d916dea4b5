import { inHome, type Machine, namedBy, type Place, pathOn } from "../places.ts";

const app = "Chatty";

/** Only Linux keeps settings and data apart. */
function folders(machine: Machine): { config: string; data: string } {
  const choose = (variable: string, ...usual: string[]): string => {
    if (machine.platform === "darwin") return inHome(machine, "Library", "Application Support");
    if (machine.platform === "win32") return namedBy(machine, "APPDATA")[0] ?? inHome(machine, "AppData", "Roaming");
    return namedBy(machine, variable)[0] ?? inHome(machine, ...usual);
  };
  return {
    config: pathOn(machine, choose("XDG_CONFIG_HOME", ".config"), "chatty"),
    data: pathOn(machine, choose("XDG_DATA_HOME", ".local", "share"), "chatty"),
  };
}

/** Chatty's code keeps the database with its settings, and its guide says with its data. */
export function databasePlaces(machine: Machine): Place[] {
  return [...new Set(Object.values(folders(machine)))].flatMap((folder) => [
    { app, file: pathOn(machine, folder, "conversations.db") },
    { app, folder: pathOn(machine, folder, "exports"), depth: 0, names: /\.atif\.json$/ },
  ]);
}

export function logPlaces(machine: Machine): Place[] {
  return [{ app, file: pathOn(machine, folders(machine).data, "chatty-tui.log") }];
}
