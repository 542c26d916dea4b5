import type { EventRef, EventRow, SourceId, SourceStatus } from "../../shared/protocol.ts";
import { type Bookmark, isSameBookmark } from "../../shared/settings.ts";
import { engine } from "../engine/connection.ts";
import { host } from "../engine/host.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { ask, sameEvent, toast } from "./actions.ts";
import { activeSource, useApp } from "./store.ts";
import { mergedWith, showInTimeline } from "./timeline.ts";

function pathOf({ path }: SourceStatus): string {
  return path ?? "-";
}

function bookmarksOf(all: Bookmark[] | undefined, sources: SourceStatus[]): (Bookmark & { source: SourceId })[] {
  return sources.flatMap((source) =>
    (all ?? [])
      .filter(({ path }) => path === pathOf(source))
      .sort((a, b) => a.offset - b.offset)
      .map((bookmark) => ({ ...bookmark, source: source.id })),
  );
}

/** The sources' bookmarks, each with its event: null if that is gone, undefined until it is known. */
export function useBookmarks(sources: SourceStatus[]): { bookmark: Bookmark; row: EventRow | null | undefined }[] {
  const bookmarks = bookmarksOf(
    useApp((state) => state.host?.bookmarks),
    sources,
  );
  const { value, args } = useAnswer(
    "anchored",
    bookmarks.length > 0 ? [bookmarks] : null,
    sources.map(({ id }) => id),
  );
  return bookmarks.map(({ source: _source, ...bookmark }) => ({
    bookmark,
    row: value?.[args?.[0].findIndex((asked) => isSameBookmark({ ...bookmark, ...asked }, bookmark)) ?? -1],
  }));
}

/** The selected event's bookmark, made anew if it has none. */
async function selectedBookmark(): Promise<{ bookmark: Bookmark; exists: boolean } | undefined> {
  const { selection, sources, host: state } = useApp.getState();
  const source = sources.find(({ id }) => id === selection?.event?.source);
  const anchor = selection?.event && (await engine().anchorOf(selection.event));
  if (!source || !anchor) {
    toast("Select an event to bookmark it");
    return undefined;
  }
  const fresh = { ...anchor, path: pathOf(source), note: "" };
  const existing = state?.bookmarks.find((other) => isSameBookmark(other, fresh));
  return { bookmark: existing ?? fresh, exists: existing !== undefined };
}

export async function toggleBookmark(): Promise<void> {
  const found = await selectedBookmark();
  if (found) await (found.exists ? host.removeBookmark : host.setBookmark)(found.bookmark);
}

export async function editBookmarkNote(): Promise<void> {
  const { bookmark } = (await selectedBookmark()) ?? {};
  if (bookmark)
    ask({
      title: "Bookmark note",
      initial: bookmark.note,
      action: "Save",
      submit: (note) => void host.setBookmark({ ...bookmark, note }),
    });
}

export async function goToNextBookmark(): Promise<void> {
  const state = useApp.getState();
  const shown = mergedWith(state, activeSource(state)?.id ?? 0);
  const sources = state.sources.filter(({ id }) => shown.includes(id));
  const found = await engine().anchored(bookmarksOf(state.host?.bookmarks, sources));
  const marked = found.flatMap((row) => row?.ref ?? []);
  const selected = state.selection?.event;
  const current = marked.findIndex((ref) => sameEvent(ref, selected));
  const isAfter = ({ source, offset }: EventRef): boolean => source === selected?.source && offset > selected.offset;
  const next = current >= 0 ? marked[(current + 1) % marked.length] : (marked.find(isAfter) ?? marked[0]);
  if (next) await showInTimeline(next);
  else toast("There are no bookmarks here");
}
