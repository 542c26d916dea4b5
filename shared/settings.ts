import type { Anchor } from "./protocol.ts";

export interface Preferences {
  theme: "system" | "light" | "dark";
  wrapLines: boolean;
  /** `gap` is the time since the row before. */
  times: "utc" | "local" | "gap";
  /** Whether the transcript shows each message's figures. */
  messageFigures: boolean;
  showsHistogram: boolean;
  showsFields: boolean;
  /** In pixels, and as a percentage of what the sidebar leaves. */
  sidebarWidth: number;
  inspectorShare: number;
  /** By format: the paths of the fields that are shown as columns. */
  columns: Record<string, string[]>;
}

export const DEFAULT_PREFERENCES: Preferences = {
  theme: "system",
  wrapLines: false,
  times: "utc",
  messageFigures: true,
  showsHistogram: true,
  showsFields: false,
  sidebarWidth: 248,
  inspectorShare: 31,
  columns: {},
};

export interface Bookmark extends Anchor {
  path: string;
  note: string;
}

export function isSameBookmark(a: Bookmark, b: Bookmark): boolean {
  return a.path === b.path && a.offset === b.offset && a.checksum === b.checksum;
}

export interface SavedQuery {
  name: string;
  query: string;
}

/** What a window keeps between runs. */
export interface Kept {
  preferences: Preferences;
  recentFiles: string[];
  bookmarks: Bookmark[];
  savedQueries: SavedQuery[];
  recentQueries: string[];
}
