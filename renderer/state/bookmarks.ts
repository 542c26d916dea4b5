import { useMemo } from "react";
import type { EventRef, EventRow, SourceStatus } from "../../shared/protocol.ts";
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

function bookmarksOf(all: Bookmark[] | undefined, path: string): Bookmark[] {
  return (all ?? []).filter((bookmark) => bookmark.path === path).sort((a, b) => a.offset - b.offset);
}

/** A source's bookmarks, each with its event: null if that is gone, undefined until it is known. */
export function useBookmarks(source: SourceStatus): { bookmark: Bookmark; row: EventRow | null | undefined }[] {
  const all = useApp((state) => state.host?.bookmarks);
  const path = pathOf(source);
  const bookmarks = useMemo(() => bookmarksOf(all, path), [all, path]);
  const { value, args } = useAnswer("anchored", bookmarks.length > 0 ? [source.id, bookmarks] : null, [source.id]);
  return bookmarks.map((bookmark) => ({
    bookmark,
    row: value?.[args?.[1].findIndex((asked) => isSameBookmark(asked as Bookmark, bookmark)) ?? -1],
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
  const found = await Promise.all(
    sources.map((source) => engine().anchored(source.id, bookmarksOf(state.host?.bookmarks, pathOf(source)))),
  );
  const marked = found.flat().flatMap((row) => row?.ref ?? []);
  const selected = state.selection?.event;
  const current = marked.findIndex((ref) => sameEvent(ref, selected));
  const isAfter = ({ source, offset }: EventRef): boolean => source === selected?.source && offset > selected.offset;
  const next = current >= 0 ? marked[(current + 1) % marked.length] : (marked.find(isAfter) ?? marked[0]);
  if (next) await showInTimeline(next);
  else toast("There are no bookmarks here");
}
