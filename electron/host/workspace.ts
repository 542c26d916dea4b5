import { createReadStream, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Arrangement, HostState } from "../../shared/host.ts";
import { isUrl } from "../../shared/model/address.ts";
import type { ReadingOptions, SourceId, SourceRequest } from "../../shared/protocol.ts";
import { maskText } from "../../shared/secrets/mask.ts";
import { realPathOf, statsOf } from "../engine/sources/bytes.ts";
import { reasonFor } from "../engine/sources/reasons.ts";
import { pipeAt, Spool } from "../engine/sources/spool.ts";
import type { EngineControl } from "./engine-control.ts";
import { readingSchema, type SettingsFile } from "./settings-file.ts";

const MAX_RECENT_FILES = 10;
/** In the packaged app it lies beside the archive, where SQLite can open it. */
const DEMO_FOLDER = join(import.meta.dirname, "../demo").replace(/app\.asar(?=.dist.demo$)/, "app.asar.unpacked");

/** Which sources are open, and which were. */
export class Workspace {
  front: HostState["front"] = null;
  restored: Arrangement[] = [];
  /** Why a stream is no longer read. */
  problem: string | null = null;
  readonly #engine: EngineControl;
  readonly #settings: SettingsFile;
  readonly #onChange: () => void;
  #nextId: SourceId = 1;

  constructor(engine: EngineControl, settings: SettingsFile, onChange: () => void) {
    this.#engine = engine;
    this.#settings = settings;
    this.#onChange = onChange;
  }

  /** The first of them comes to the front. A folder is listed, unless a format is named to read it by. */
  openFiles(paths: readonly string[], reading: ReadingOptions = {}): void {
    const absolute = paths.map((path) => (isUrl(path) ? path : resolve(path)));
    const folders = absolute.filter((path) => reading.format === undefined && statsOf(path)?.isDirectory());
    this.#remember(absolute);
    this.#list(folders);
    const sources = absolute.filter((path) => !folders.includes(path));
    this.#openAll(sources.map((path) => ({ ...reading, path, ...this.#copyOf(pipeAt(path), basename(path)) })));
  }

  /** As a command line names them, where `-` is standard input. */
  openArguments(sources: readonly string[], reading: ReadingOptions): void {
    if (sources.includes("-")) this.#openStandardInput(reading);
    const paths = sources.filter((source) => source !== "-");
    if (paths.length > 0) this.openFiles(paths, reading);
  }

  /** For what the engine found. A folder opens as one source. */
  openSource(path: string): void {
    this.#remember([path]);
    this.#openAll([{ path }]);
  }

  /** Opens what was open when the app last closed. */
  restore(): void {
    const { openFolders, openSources, arrangements } = this.#settings.current;
    this.#list(openFolders);
    this.#openAll(openSources);
    const open = [...this.#engine.sources.values()];
    this.restored = arrangements.flatMap(({ path, ...kept }) =>
      open.filter((request) => request.path === path).map(({ id }) => ({ ...kept, source: id })),
    );
  }

  /** A query that holds a secret is not written down. */
  keepArrangements(current: readonly Arrangement[]): void {
    const arrangements = current.flatMap(({ source, query, isMerged }) => {
      const path = this.#engine.sources.get(source)?.path;
      return path === undefined ? [] : [{ path, query: maskText(query) === query ? query : "", isMerged }];
    });
    if (JSON.stringify(arrangements) !== JSON.stringify(this.#settings.current.arrangements))
      this.#settings.update(() => ({ arrangements }));
  }

  #openStandardInput(reading: ReadingOptions): void {
    // Not process.stdin, which Electron replaces with an empty stream on Windows.
    const stream =
      process.platform === "win32" && process.versions.electron ? createReadStream("", { fd: 0 }) : process.stdin;
    this.#openAll([{ ...reading, path: "-", ...this.#copyOf(stream, "Standard input") }]);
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

  setReading(id: SourceId, changed: ReadingOptions): void {
    const request = this.#engine.sources.get(id);
    if (request) this.#engine.open({ ...request, ...changed });
    this.#changed();
  }

  /** The copy is kept by this process, so that an engine that died can read it again. */
  #copyOf(stream: AsyncIterable<Uint8Array> | undefined, name: string): Partial<SourceRequest> {
    if (!stream) return {};
    const spool = new Spool();
    void spool.fill(stream).catch((error) => {
      this.problem = `${name} is no longer read: ${reasonFor(error)}.`;
      this.#onChange();
    });
    return { path: spool.path, name };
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
      const open = [...this.#engine.sources.values()].find(({ path }) => realPathOf(path) === realPathOf(request.path));
      if (open) {
        const reread = { ...open, ...readingSchema.parse(request) };
        if (JSON.stringify(reread) !== JSON.stringify(open)) this.#engine.open(reread);
        return open.id;
      }
      this.#engine.open({ ...request, id: this.#nextId });
      return this.#nextId++;
    });
    if (source !== undefined) this.front = { source, request: (this.front?.request ?? 0) + 1 };
    this.#changed();
  }

  #changed(): void {
    const openSources = [...this.#engine.sources.values()]
      .filter(({ name }) => name === undefined)
      .map(({ id: _, ...kept }) => kept);
    const openFolders = this.#engine.folders;
    const kept = this.#settings.current;
    if (JSON.stringify([openSources, openFolders]) !== JSON.stringify([kept.openSources, kept.openFolders]))
      this.#settings.update(() => ({ openSources, openFolders }));
    this.#onChange();
  }
}
