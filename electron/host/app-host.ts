import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { FORMATS } from "../../shared/formats/index.ts";
import type { CommonRequests, HostState } from "../../shared/host.ts";
import { isUrl } from "../../shared/model/address.ts";
import type { EngineControl } from "./engine-control.ts";
import { keepingRequests } from "./keeping.ts";
import { readingSchema, type Settings, SettingsFile } from "./settings-file.ts";
import { Workspace } from "./workspace.ts";

/** Where Electron keeps an app's data, worked out without it, so that a browser has the same bookmarks. */
export function settingsFolder({ TURNSCOPE_HOME, XDG_CONFIG_HOME, APPDATA }: NodeJS.ProcessEnv = process.env): string {
  if (TURNSCOPE_HOME) return resolve(TURNSCOPE_HOME);
  if (process.platform === "darwin") return join(homedir(), "Library/Application Support/Turnscope");
  return join((process.platform === "win32" ? APPDATA : XDG_CONFIG_HOME) || join(homedir(), ".config"), "Turnscope");
}

/** What stands around a window, in the app or in a browser: what is open, what is kept, and requests to change them. */
export class AppHost {
  readonly settings = new SettingsFile(join(settingsFolder(), "settings.json"));
  readonly workspace: Workspace;
  readonly #engine: EngineControl;
  readonly #onChange: () => void;

  constructor(engine: EngineControl, onChange: () => void) {
    this.workspace = new Workspace(engine, this.settings, onChange);
    this.#engine = engine;
    this.#onChange = onChange;
  }

  get state(): HostState {
    const { settings, workspace } = this;
    return {
      ...settings.current,
      formats: FORMATS.map(({ id, name, storage }) => ({ id, name, storage })),
      folders: this.#engine.folders,
      front: workspace.front,
      restored: workspace.restored,
      engine: this.#engine.health,
      warning: workspace.problem ?? settings.problem,
    };
  }

  get requests(): CommonRequests {
    const { settings, workspace } = this;
    return {
      state: () => this.state,
      closeFolder: (folder) => workspace.closeFolder(folder),
      openRecent: (path) => workspace.openFiles(settings.current.recentFiles.filter((recent) => recent === path)),
      openDemo: () => workspace.openDemo(),
      closeSource: (source) => workspace.close(source),
      setReading: (source, changed) => workspace.setReading(source, readingSchema.parse(changed)),
      keepArrangements: (arrangements) => workspace.keepArrangements(arrangements),
      openUrl: (url) => workspace.openFiles([url].filter(isUrl)),
      ...keepingRequests((change) => this.keep(change)),
    };
  }

  keep(change: (settings: Settings) => Partial<Settings>): void {
    this.settings.update(change);
    this.#onChange();
  }
}
