import { ArrowDown, X } from "lucide-react";
import type { ReactNode } from "react";
import type { SourceStatus } from "../../shared/protocol.ts";
import { toggleColumn } from "../state/preferences.ts";
import { usePreference } from "../state/store.ts";
import { runInView } from "../state/view-commands.ts";
import { IconButton } from "../ui/controls.tsx";

interface Props {
  source: SourceStatus;
  isMerged: boolean;
  columns: string[];
  isSorted: boolean;
}

export function TimelineHead({ source: { format }, isMerged, columns, isSorted }: Props): ReactNode {
  const times = usePreference("times");
  return (
    <div className="list-head event-row">
      {isMerged && <span>Source</span>}
      <span className="right">{format?.storage === "database" && !isMerged ? "Index" : "Line"}</span>
      <span>{times === "gap" ? "Gap" : "Time"}</span>
      <span className="kind-head">Event</span>
      <span>Summary</span>
      {columns.map((path) => (
        <span key={path} className="column-head">
          <span className="clipped">{path}</span>
          <IconButton
            icon={X}
            label={`Remove the column ${path}`}
            onClick={() => toggleColumn(format?.id ?? "", path)}
          />
        </span>
      ))}
      <button
        type="button"
        className="sort-head"
        aria-pressed={isSorted}
        title="Sort by duration (S)"
        onClick={() => runInView("toggleSort")}
      >
        {isSorted && <ArrowDown />} Duration
      </button>
    </div>
  );
}
