import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import * as z from "zod/mini";
import { messageOf } from "../../shared/model/limits.ts";
import { DEFAULT_PREFERENCES, type Kept } from "../../shared/settings.ts";

const VERSION = 1;

export const readingSchema = z.partial(z.object({ format: z.string(), zone: z.string(), rotated: z.boolean() }));

const settingsSchema = z.object({
  version: z.literal(VERSION),
  preferences: z.object({
    theme: z.enum(["system", "light", "dark"]),
    wrapLines: z.boolean(),
    times: z.enum(["utc", "local", "gap"]),
    messageFigures: z.boolean(),
    showsHistogram: z.boolean(),
    showsFields: z.boolean(),
    sidebarWidth: z.number(),
    inspectorShare: z.number(),
    columns: z.record(z.string(), z.array(z.string())),
  }),
  recentFiles: z.array(z.string()),
  bookmarks: z.array(
    z.object({ path: z.string(), offset: z.number(), line: z.number(), checksum: z.number(), note: z.string() }),
  ),
  savedQueries: z.array(z.object({ name: z.string(), query: z.string() })),
  recentQueries: z.array(z.string()),
  openSources: z.array(z.extend(readingSchema, { path: z.string() })),
  // Absent from older files.
  openFolders: z._default(z.array(z.string()), []),
  arrangements: z._default(z.array(z.object({ path: z.string(), query: z.string(), isMerged: z.boolean() })), []),
  window: z.object({ width: z.number(), height: z.number(), isMaximized: z.boolean() }),
}) satisfies z.ZodMiniType<Kept>;

export type Settings = z.infer<typeof settingsSchema>;

const DEFAULTS: Settings = {
  version: VERSION,
  preferences: DEFAULT_PREFERENCES,
  recentFiles: [],
  bookmarks: [],
  savedQueries: [],
  recentQueries: [],
  openSources: [],
  openFolders: [],
  arrangements: [],
  window: { width: 1440, height: 900, isMaximized: false },
};

/** What the user keeps between runs. It is written whole or not at all, and never written over if it cannot be read. */
export class SettingsFile {
  current = DEFAULTS;
  /** What went wrong with it, for the user. */
  problem: string | null = null;
  readonly #path: string;
  #isUnsaved = false;

  constructor(path: string) {
    this.#path = path;
    this.#attempt("read", () => this.#load());
  }

  /** Another Turnscope may have written since, so a change is made to what the file holds now. */
  update(change: (settings: Settings) => Partial<Settings>): void {
    const isReadable = this.#isUnsaved || this.#attempt("read", () => this.#load());
    this.current = settingsSchema.parse({ ...this.current, ...change(this.current) });
    if (isReadable) this.#isUnsaved = !this.#attempt("saved", () => this.#save());
  }

  #load(): void {
    if (!existsSync(this.#path)) return;
    const text = readFileSync(this.#path, "utf8");
    try {
      this.current = settingsSchema.parse(JSON.parse(text));
    } catch {
      const aside = `${this.#path}.unreadable-${Date.now()}`;
      renameSync(this.#path, aside);
      this.problem = `The settings were damaged, or written by a newer Turnscope. They are kept as ${basename(aside)}.`;
    }
  }

  #save(): void {
    const temporary = `${this.#path}.${process.pid}.tmp`;
    mkdirSync(dirname(this.#path), { recursive: true });
    try {
      writeFileSync(temporary, JSON.stringify(this.current, null, 2), { mode: 0o600, flush: true });
      renameSync(temporary, this.#path);
    } finally {
      rmSync(temporary, { force: true });
    }
  }

  #attempt(what: string, work: () => void): boolean {
    try {
      work();
      return true;
    } catch (error) {
      this.problem = `The settings could not be ${what}: ${messageOf(error)}`;
      return false;
    }
  }
}
