import { createReadStream, existsSync, readdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import type { HostState } from "../../shared/host.ts";
import { isUrl } from "../../shared/model/address.ts";
import type { SourceId, SourceRequest } from "../../shared/protocol.ts";
import { statsOf } from "../engine/discovery/walker.ts";
import { Spool } from "../engine/sources/spool.ts";
import type { EngineHost } from "./engine-host.ts";
import type { SettingsFile } from "./settings-file.ts";

const MAX_RECENT_FILES = 10;
const DEMO_FOLDER = join(import.meta.dirname, "../demo");

function identityOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

/** Which sources are open, and which were. */
export class Workspace {
  front: HostState["front"] = null;
  readonly #engine: EngineHost;
  readonly #settings: SettingsFile;
  readonly #onChange: () => void;
  #nextId: SourceId = 1;

  constructor(engine: EngineHost, settings: SettingsFile, onChange: () => void) {
    this.#engine = engine;
    this.#settings = settings;
    this.#onChange = onChange;
  }

  /** The first of them comes to the front. A folder is listed, unless a format is named to read it by. */
  openFiles(paths: readonly string[], format?: string): void {
    const absolute = paths.map((path) => (isUrl(path) ? path : resolve(path)));
    const folders = absolute.filter((path) => format === undefined && statsOf(path)?.isDirectory());
    this.#remember(absolute);
    this.#list(folders);
    this.#openAll(absolute.filter((path) => !folders.includes(path)).map((path) => ({ path, format })));
  }

  /** For what the engine found. A folder opens as one source. */
  openSource(path: string): void {
    this.#remember([path]);
    this.#openAll([{ path }]);
  }

  /** Opens what was open when the app last closed. */
  restore(): void {
    const { openFolders, openSources } = this.#settings.current;
    this.#list(openFolders);
    this.#openAll(openSources);
  }

  /** The copy is kept by this process, so that an engine that died can read it again. */
  openStandardInput(format?: string): void {
    const spool = new Spool();
    // Not process.stdin, which Electron replaces with an empty stream on Windows.
    const stream = process.platform === "win32" ? createReadStream("", { fd: 0 }) : process.stdin;
    void spool.fill(stream).catch((error) => console.error(`turnscope: standard input: ${error.message}`));
    this.#openAll([{ path: spool.path, name: "Standard input", format }]);
  }

  openDemo(): void {
    const names = readdirSync(DEMO_FOLDER).filter((name) => !name.startsWith("."));
    this.#openAll(names.reverse().map((name) => ({ path: join(DEMO_FOLDER, name) })));
  }

  close(id: SourceId): void {
    this.#engine.close(id);
    this.#changed();
  }

  closeFolder(folder: string): void {
    this.#engine.setFolders(this.#engine.folders.filter((open) => open !== folder));
    this.#changed();
  }

  setFormat(id: SourceId, format: string | undefined): void {
    const request = this.#engine.sources.get(id);
    if (request) this.#engine.open({ ...request, format });
    this.#changed();
  }

  #remember(paths: readonly string[]): void {
    this.#settings.update(({ recentFiles }) => ({
      recentFiles: [...new Set([...paths, ...recentFiles])].slice(0, MAX_RECENT_FILES),
    }));
  }

  #list(folders: readonly string[]): void {
    if (folders.length === 0) return;
    this.#engine.setFolders([...new Set([...this.#engine.folders, ...folders])]);
    this.front = { folder: folders[0], request: (this.front?.request ?? 0) + 1 };
  }

  #openAll(requests: Omit<SourceRequest, "id">[]): void {
    const [source] = requests.map((request) => {
      const open = [...this.#engine.sources.values()].find(({ path }) => identityOf(path) === identityOf(request.path));
      if (open) return open.id;
      this.#engine.open({ ...request, id: this.#nextId });
      return this.#nextId++;
    });
    if (source !== undefined) this.front = { source, request: (this.front?.request ?? 0) + 1 };
    this.#changed();
  }

  #changed(): void {
    const openSources = [...this.#engine.sources.values()]
      .filter(({ name }) => name === undefined)
      .map(({ path, format }) => ({ path, format }));
    const openFolders = this.#engine.folders;
    const kept = this.#settings.current;
    if (JSON.stringify([openSources, openFolders]) !== JSON.stringify([kept.openSources, kept.openFolders]))
      this.#settings.update(() => ({ openSources, openFolders }));
    this.#onChange();
  }
}
