import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import * as z from "zod/mini";
import { messageOf } from "../../shared/model/limits.ts";
import { DEFAULT_PREFERENCES, type Preferences } from "../../shared/settings.ts";

const VERSION = 1;

export const preferencesSchema = z.object({
  theme: z.enum(["system", "light", "dark"]),
  wrapLines: z.boolean(),
  times: z.enum(["utc", "local", "gap"]),
  messageFigures: z.boolean(),
}) satisfies z.ZodMiniType<Preferences>;

const settingsSchema = z.object({
  version: z.literal(VERSION),
  preferences: preferencesSchema,
  recentFiles: z.array(z.string()),
});

export type Settings = z.infer<typeof settingsSchema>;

/** What the user keeps between runs. It is written whole or not at all, and never written over if it cannot be read. */
export class SettingsFile {
  current: Settings = { version: VERSION, preferences: DEFAULT_PREFERENCES, recentFiles: [] };
  /** What went wrong with it, for the user. */
  problem: string | null = null;
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
    if (!existsSync(path)) return;
    try {
      this.current = settingsSchema.parse(JSON.parse(readFileSync(path, "utf8")));
    } catch {
      const aside = `${path}.unreadable-${Date.now()}`;
      renameSync(path, aside);
      this.problem = `The settings were damaged, or written by a newer Turnscope. They are kept as ${basename(aside)}.`;
    }
  }

  update(changed: Partial<Settings>): void {
    this.current = { ...this.current, ...changed };
    const temporary = `${this.#path}.${process.pid}.tmp`;
    try {
      mkdirSync(dirname(this.#path), { recursive: true });
      writeFileSync(temporary, JSON.stringify(this.current, null, 2), { mode: 0o600, flush: true });
      renameSync(temporary, this.#path);
    } catch (error) {
      rmSync(temporary, { force: true });
      this.problem = `The settings could not be saved: ${messageOf(error)}`;
    }
  }
}
