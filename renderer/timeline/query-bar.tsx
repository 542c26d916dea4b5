import { ListFilter, WrapText, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCount } from "../../shared/model/units.ts";
import type { SourceStatus, TimelinePage } from "../../shared/protocol.ts";
import { mistakeIn } from "../../shared/query/edit.ts";
import { host } from "../engine/host.ts";
import { setQuery } from "../state/actions.ts";
import { useApp, usePreference } from "../state/store.ts";
import { IconButton } from "../ui/controls.tsx";

export function QueryBar({ source, matches }: { source: SourceStatus; matches: TimelinePage | undefined }): ReactNode {
  const applied = useApp(({ queries }) => queries[source.id] ?? "");
  const wrapsLines = usePreference("wrapLines");
  const [typed, setTyped] = useState({ over: applied, text: applied });
  const text = typed.over === applied ? typed.text : applied;
  const mistake = mistakeIn(text);

  function type(next: string): void {
    // While the query is faulty, the results of the last sound one stay up.
    const over = mistakeIn(next) ? applied : next;
    setTyped({ over, text: next });
    setQuery(source.id, over);
  }

  return (
    <div className="toolbar">
      <div className="field grow">
        <ListFilter />
        <input
          type="search"
          className="mono"
          aria-label="Query"
          aria-invalid={mistake !== undefined}
          placeholder="Filter: words, level:error, tool:bash duration>2s"
          value={text}
          onChange={({ target }) => type(target.value)}
        />
        {mistake ? (
          <span className="bad clipped">{mistake.message}</span>
        ) : (
          matches && (
            <span>
              {formatCount(matches.total)} of {formatCount(source.events)}
            </span>
          )
        )}
        {text !== "" && <IconButton icon={X} label="Clear the query" onClick={() => type("")} />}
      </div>
      <IconButton
        icon={WrapText}
        label="Wrap lines"
        aria-pressed={wrapsLines}
        onClick={() => host.setPreferences({ wrapLines: !wrapsLines })}
      />
    </div>
  );
}
