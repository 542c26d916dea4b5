import type { CommandId } from "./commands.ts";
import type { PreparedExport } from "./exports.ts";
import type { ReadingOptions, SourceId } from "./protocol.ts";
import type { Bookmark, Kept, Preferences } from "./settings.ts";

/** `restarting` after it died, and `failed` once it has died too often to try again unasked. A browser can find it `unreachable`. */
export type EngineHealth = "running" | "restarting" | "failed" | "unreachable";

export interface Arrangement {
  source: SourceId;
  query: string;
  isMerged: boolean;
}

export interface HostState extends Kept {
  formats: { id: string; name: string; storage: "log" | "database" }[];
  /** The folders whose sources are listed. */
  folders: string[];
  /** What was opened or asked for last, and a count that tells one such request from the next. */
  front: (({ source: SourceId } | { folder: string }) & { request: number }) | null;
  /** How the sources that were reopened from the last run were left. */
  restored: Arrangement[];
  engine: EngineHealth;
  /** A message about the app itself, such as settings that could not be read. */
  warning: string | null;
}

/** What the window may ask of the app around it. Only the app decides which files the engine reads. */
export interface HostRequests {
  state(): HostState;
  /** Asks for a new port to the engine, which arrives as a message to the window. */
  connect(): void;
  restartEngine(): void;
  chooseFiles(): void;
  chooseFolder(): void;
  closeFolder(folder: string): void;
  openRecent(path: string): void;
  openDemo(): void;
  closeSource(source: SourceId): void;
  /** Reads a source anew. An option that is undefined goes back to its default, and one that is absent stays. */
  setReading(source: SourceId, changed: ReadingOptions): void;
  keepArrangements(arrangements: Arrangement[]): void;
  setPreferences(changed: Partial<Preferences>): void;
  openUrl(url: string): void;
  setBookmark(bookmark: Bookmark): void;
  removeBookmark(bookmark: Bookmark): void;
  /** A null query removes the one of that name. */
  saveQuery(name: string, query: string | null): void;
  rememberQuery(query: string): void;
  /** Asks the user where it goes and starts it. False if they chose nowhere. */
  saveExport(prepared: PreparedExport): Promise<boolean>;
}

/** Those that need no window of the system's, and so are the same in the app and for a browser. */
export type CommonRequests = Omit<
  HostRequests,
  "connect" | "restartEngine" | "chooseFiles" | "chooseFolder" | "saveExport"
>;

export type HostMessage = { type: "state"; state: HostState } | { type: "command"; id: CommandId };

export interface HostEvents {
  receive(message: HostMessage): void;
}

export const HOST_REQUESTS = [
  "state",
  "connect",
  "restartEngine",
  "chooseFiles",
  "chooseFolder",
  "closeFolder",
  "openRecent",
  "openDemo",
  "closeSource",
  "setReading",
  "keepArrangements",
  "setPreferences",
  "openUrl",
  "setBookmark",
  "removeBookmark",
  "saveQuery",
  "rememberQuery",
  "saveExport",
] as const satisfies (keyof HostRequests)[];

export const CHANNELS = { request: "request", dropped: "dropped", message: "message", port: "engine-port" } as const;

/** An interface as it looks from another process. */
export type Remote<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** What the preload script puts on the window, or a browser makes of its sockets. */
export interface Host<DroppedFile> extends Remote<HostRequests> {
  /** Not in a browser, whose files may be another machine's. */
  readonly canChooseFiles: boolean;
  openDropped(files: DroppedFile[]): void;
  onMessage(listener: (message: HostMessage) => void): void;
}
