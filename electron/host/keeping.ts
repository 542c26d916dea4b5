import type { HostRequests } from "../../shared/host.ts";
import { isSameBookmark } from "../../shared/settings.ts";
import type { Settings } from "./settings-file.ts";

const MAX_RECENT_QUERIES = 20;

type Keeping = Pick<HostRequests, "setPreferences" | "setBookmark" | "removeBookmark" | "saveQuery" | "rememberQuery">;

/** The window's requests that change what is kept. Each names one change, so that two windows undo none of each other's. */
export function keepingRequests(update: (change: (settings: Settings) => Partial<Settings>) => void): Keeping {
  return {
    setPreferences: (changed) => update(({ preferences }) => ({ preferences: { ...preferences, ...changed } })),
    setBookmark: (bookmark) =>
      update(({ bookmarks }) => ({
        bookmarks: [...bookmarks.filter((other) => !isSameBookmark(other, bookmark)), bookmark],
      })),
    removeBookmark: (bookmark) =>
      update(({ bookmarks }) => ({ bookmarks: bookmarks.filter((other) => !isSameBookmark(other, bookmark)) })),
    saveQuery: (name, query) =>
      update(({ savedQueries }) => ({
        savedQueries: [
          ...savedQueries.filter((saved) => saved.name !== name),
          ...(query === null ? [] : [{ name, query }]),
        ],
      })),
    rememberQuery: (query) =>
      update(({ recentQueries }) => ({
        recentQueries: [...new Set([query, ...recentQueries])].slice(0, MAX_RECENT_QUERIES),
      })),
  };
}
