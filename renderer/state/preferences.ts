import { DEFAULT_PREFERENCES, type Preferences } from "../../shared/settings.ts";
import { host } from "../engine/host.ts";
import { useApp } from "./store.ts";

function current(): Preferences {
  return useApp.getState().host?.preferences ?? DEFAULT_PREFERENCES;
}

export function togglePreference(name: "wrapLines" | "messageFigures" | "showsHistogram" | "showsFields"): void {
  void host.setPreferences({ [name]: !current()[name] });
}

export function toggleColumn(format: string, path: string): void {
  const { columns } = current();
  const shown = columns[format] ?? [];
  void host.setPreferences({
    columns: {
      ...columns,
      [format]: shown.includes(path) ? shown.filter((other) => other !== path) : [...shown, path],
    },
  });
}

const NO_COLUMNS: string[] = [];

export function useColumns(format: string): string[] {
  return useApp(({ host }) => host?.preferences.columns[format] ?? NO_COLUMNS);
}
