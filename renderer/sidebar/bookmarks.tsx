import { X } from "lucide-react";
import type { ReactNode } from "react";
import { dotted, phraseText } from "../../shared/model/phrase.ts";
import { formatCount } from "../../shared/model/units.ts";
import type { SourceStatus } from "../../shared/protocol.ts";
import { host } from "../engine/host.ts";
import { useBookmarks } from "../state/bookmarks.ts";
import { showInTimeline } from "../state/timeline.ts";
import { IconButton } from "../ui/controls.tsx";

export function Bookmarks({ source, isMerged }: { source: SourceStatus; isMerged: boolean }): ReactNode {
  const bookmarks = useBookmarks([source]);
  if (bookmarks.length === 0) return null;
  return (
    <>
      <h2 className="heading clipped">Bookmarks{isMerged && ` in ${source.name}`}</h2>
      <ul className="sources bookmarks" aria-label="Bookmarks">
        {bookmarks.map(({ bookmark, row }) => {
          const place = bookmark.line > 0 ? `line ${formatCount(bookmark.line)}` : `message ${bookmark.offset}`;
          const summary = row ? phraseText(row.summary) : "";
          return (
            <li key={`${bookmark.offset} ${bookmark.checksum}`} className="source">
              <button
                type="button"
                className="side-item"
                disabled={!row}
                title={bookmark.note}
                onClick={() => row && showInTimeline(row.ref)}
              >
                <span className="clipped">{bookmark.note || summary || place}</span>
                <small className="clipped">
                  {dotted(place, row === null && source.phase === "ready" ? "no longer there" : (row?.kind ?? ""))}
                </small>
              </button>
              <IconButton
                icon={X}
                label={`Remove the bookmark at ${place}`}
                onClick={() => host.removeBookmark(bookmark)}
              />
            </li>
          );
        })}
      </ul>
    </>
  );
}
