import { Places, Recent } from "./places.tsx";
import "./sidebar.css";
import { Merge, X } from "lucide-react";
import type { ReactNode } from "react";
import { dotted } from "../../shared/model/phrase.ts";
import { formatCompact, formatCount, plural } from "../../shared/model/units.ts";
import type { SourceId, SourceStatus } from "../../shared/protocol.ts";
import { runCommand } from "../app/commands.ts";
import { host } from "../engine/host.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { showSource } from "../state/actions.ts";
import { activeSource, useApp } from "../state/store.ts";
import { setMerged } from "../state/timeline.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { useNow } from "../ui/use-now.ts";
import { LogText } from "../ui/words.tsx";
import { Bookmarks } from "./bookmarks.tsx";
import { Conversations } from "./conversations.tsx";

/** A source counts as live for this long after it changed. */
const LIVE_MS = 15_000;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

function describe({ phase, trouble, format, events, conversations, progress }: SourceStatus): string {
  if (phase === "waiting") return trouble === null ? "waiting for the file" : "not reachable";
  if (phase === "failed" && events === 0) return "cannot be opened";
  if (phase === "indexing") return dotted(format?.name ?? false, `indexing ${Math.floor(progress * 100)}%`);
  if (format?.storage === "database")
    return dotted(format.name, plural(conversations, format.nouns?.conversation ?? "row"));
  return events === 0
    ? "empty"
    : dotted(
        format?.name ?? false,
        `${events < 100_000 ? formatCount(events) : formatCompact(events)} event${events === 1 ? "" : "s"}`,
      );
}

/** A file that is named by an id goes by the title of its one conversation. */
function useTitle({ id, name, conversations }: SourceStatus): string | undefined {
  const isNameless = conversations === 1 && UUID.test(name);
  const { value } = useAnswer("conversations", isNameless ? [id, 0, 1] : null, [id]);
  return isNameless ? value?.items[0]?.title : undefined;
}

function SourceItem({
  source,
  isActive,
  merged,
}: {
  source: SourceStatus;
  isActive: boolean;
  merged: SourceId[];
}): ReactNode {
  const title = useTitle(source);
  const liveUntil = (source.changedAt ?? 0) + LIVE_MS;
  const isLive = useNow(1000, liveUntil) < liveUntil;
  return (
    <li className={merged.length > 0 ? "source mergeable" : "source"}>
      {merged.length > 0 && (
        <input
          type="checkbox"
          aria-label={`Merge ${source.name}`}
          checked={merged.includes(source.id)}
          onChange={({ target }) =>
            setMerged(target.checked ? [...merged, source.id] : merged.filter((id) => id !== source.id))
          }
        />
      )}
      <button
        type="button"
        className="side-item"
        aria-current={isActive}
        title={source.path ?? undefined}
        onClick={() => showSource(source.id)}
      >
        <span className="clipped">
          <LogText text={title ?? source.name} />
        </span>
        {isLive && (
          <span className="live good">
            <span className="dot" /> live
          </span>
        )}
        <small className={source.phase === "failed" ? "clipped bad" : "clipped"}>{describe(source)}</small>
      </button>
      <IconButton icon={X} label={`Close ${source.name}`} onClick={() => host.closeSource(source.id)} />
    </li>
  );
}

export function Sidebar(): ReactNode {
  const sources = useApp((state) => state.sources);
  const active = useApp(activeSource);
  const merged = useApp((state) => state.merged);
  const isMerged = active !== undefined && merged.includes(active.id);
  return (
    <nav className="sidebar column" aria-label="Sources and conversations">
      <header>
        <h1>Turnscope</h1>
        {host.canChooseFiles && <Button onClick={() => host.chooseFiles()}>Open…</Button>}
      </header>
      <Places />
      {sources.length > 0 && (
        <>
          <div className="sources-head">
            <h2 className="heading">Sources</h2>
            {sources.length > 1 && (
              <IconButton
                icon={Merge}
                label="Merge sources into one timeline"
                aria-pressed={merged.length > 0}
                onClick={() => runCommand("toggleMerge")}
              />
            )}
          </div>
          <ul className="sources" aria-label="Sources">
            {sources.map((source) => (
              <SourceItem key={source.id} source={source} isActive={source === active} merged={merged} />
            ))}
          </ul>
        </>
      )}
      {!active && <Recent />}
      {sources
        .filter((source) => (isMerged ? merged.includes(source.id) : source === active))
        .map((source) => (
          <Bookmarks key={`bookmarks ${source.id}`} source={source} isMerged={isMerged} />
        ))}
      {active?.format?.nouns && <Conversations key={active.id} source={active.id} nouns={active.format.nouns} />}
    </nav>
  );
}
