import { Eye, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { dotted } from "../../shared/model/phrase.ts";
import { formatBytes, plural } from "../../shared/model/units.ts";
import type { SourceStatus } from "../../shared/protocol.ts";
import type { Preferences } from "../../shared/settings.ts";
import { engine } from "../engine/connection.ts";
import { host } from "../engine/host.ts";
import { ExportProgress } from "../exports/export-progress.tsx";
import { showTab } from "../state/actions.ts";
import { activeSource, useApp, usePreference } from "../state/store.ts";
import { refineQuery } from "../state/timeline.ts";
import { runCommand } from "./commands.ts";
import { ZoneChoice } from "./zone-choice.tsx";

function FormatChoice({ source: { id, format, isFormatChosen } }: { source: SourceStatus }): ReactNode {
  const formats = useApp((state) => state.host?.formats);
  if (!format) return null;
  return (
    <select
      aria-label="Format"
      value={isFormatChosen ? format.id : ""}
      onChange={({ target }) => host.setReading(id, { format: target.value || undefined })}
    >
      <option value="">{isFormatChosen ? "Detect" : `${format.name} (detected)`}</option>
      {formats
        ?.filter(({ storage }) => storage === format.storage)
        .map((choice) => (
          <option key={choice.id} value={choice.id}>
            {choice.name}
          </option>
        ))}
    </select>
  );
}

export function StatusBar(): ReactNode {
  const source = useApp(activeSource);
  const areRevealed = useApp((state) => state.areSecretsRevealed);
  const times = usePreference("times");
  const merged = useApp((state) => state.merged);
  if (!source) return null;
  const isDatabase = source.format?.storage === "database";

  function showUnparsed(id: number): void {
    refineQuery(id, isDatabase ? "has:problem" : "kind:unparsed");
    showTab("Timeline");
  }

  return (
    <footer className="status-bar">
      <span className="clipped">
        {dotted(
          // The bar is about one source, though a merge shows the rows of several.
          merged.includes(source.id) && source.name,
          plural(source.events, isDatabase ? "message" : "event"),
          formatBytes(source.bytes),
          source.encoding !== "UTF-8" && source.encoding,
          isDatabase && "read-only",
        )}
      </span>
      {source.unparsed > 0 && (
        <button type="button" onClick={() => showUnparsed(source.id)}>
          {plural(source.unparsed, isDatabase ? "damaged column" : "unparsed line")}
        </button>
      )}
      {source.rotated.files > 0 && (
        <button type="button" onClick={() => host.setReading(source.id, { rotated: !source.rotated.areRead })}>
          {source.rotated.areRead ? "Leave out" : "Include"} {plural(source.rotated.files, "rotated file")}
        </button>
      )}
      {source.phase === "indexing" && (
        <>
          <progress aria-label="Indexing" value={source.progress} />
          <span>Indexing {Math.floor(source.progress * 100)}%</span>
          <button type="button" onClick={() => engine().stopIndexing(source.id)}>
            Cancel
          </button>
        </>
      )}
      <ExportProgress />
      <span className="grow" />
      {source.zone !== null && <ZoneChoice source={source.id} zone={source.zone} />}
      <FormatChoice source={source} />
      <button type="button" className={areRevealed ? "warn" : undefined} onClick={() => runCommand("toggleSecrets")}>
        {areRevealed ? <Eye /> : <EyeOff />}
        {areRevealed ? "Secrets shown" : "Secrets hidden"}
      </button>
      <select
        aria-label="Times"
        value={times}
        onChange={({ target }) => host.setPreferences({ times: target.value as Preferences["times"] })}
      >
        <option value="utc">UTC</option>
        <option value="local">Local time</option>
        <option value="gap">Time gaps</option>
      </select>
    </footer>
  );
}
