import "./sidebar.css";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { dotted } from "../../shared/model/phrase.ts";
import { formatCompact, formatCount, plural } from "../../shared/model/units.ts";
import type { SourceStatus } from "../../shared/protocol.ts";
import { host } from "../engine/host.ts";
import { showSource } from "../state/actions.ts";
import { activeSource, useApp } from "../state/store.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { useNow } from "../ui/use-now.ts";
import { Conversations } from "./conversations.tsx";

/** A source counts as live for this long after it changed. */
const LIVE_MS = 15_000;

function describe({ phase, format, events, conversations, progress }: SourceStatus): string {
  if (phase === "waiting") return "waiting for the file";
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

function SourceItem({ source, isActive }: { source: SourceStatus; isActive: boolean }): ReactNode {
  const liveUntil = (source.changedAt ?? 0) + LIVE_MS;
  const isLive = useNow(1000, liveUntil) < liveUntil;
  return (
    <li className="source">
      <button
        type="button"
        className="side-item"
        aria-current={isActive}
        title={source.path ?? undefined}
        onClick={() => showSource(source.id)}
      >
        <span className="clipped">{source.name}</span>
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
  return (
    <nav className="sidebar column" aria-label="Sources and conversations">
      <header>
        <h1>Turnscope</h1>
        <Button onClick={() => host.chooseFiles()}>Open…</Button>
      </header>
      <h2 className="heading">Sources</h2>
      <ul className="sources" aria-label="Sources">
        {sources.map((source) => (
          <SourceItem key={source.id} source={source} isActive={source === active} />
        ))}
      </ul>
      {active?.format?.nouns && <Conversations key={active.id} source={active.id} nouns={active.format.nouns} />}
    </nav>
  );
}
