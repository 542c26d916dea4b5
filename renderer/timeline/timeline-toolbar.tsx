import { ChartColumn, Eraser, ListTree, WrapText } from "lucide-react";
import type { ReactNode } from "react";
import type { SourceStatus, TimelinePage } from "../../shared/protocol.ts";
import { togglePreference } from "../state/preferences.ts";
import { type Shaping, usePreference } from "../state/store.ts";
import { runInView } from "../state/view-commands.ts";
import { IconButton } from "../ui/controls.tsx";
import { QueryBar } from "./query-bar.tsx";

interface Props {
  source: SourceStatus;
  shaping: Shaping;
  page: TimelinePage | undefined;
  events: number;
}

export function TimelineToolbar(props: Props): ReactNode {
  return (
    <div className="toolbar timeline-toolbar">
      <QueryBar {...props} />
      <IconButton
        icon={ListTree}
        label="Field list"
        aria-pressed={usePreference("showsFields")}
        onClick={() => togglePreference("showsFields")}
      />
      <IconButton
        icon={ChartColumn}
        label="Histogram"
        aria-pressed={usePreference("showsHistogram")}
        onClick={() => togglePreference("showsHistogram")}
      />
      <IconButton
        icon={WrapText}
        label="Wrap lines"
        aria-pressed={usePreference("wrapLines")}
        onClick={() => togglePreference("wrapLines")}
      />
      <IconButton
        icon={Eraser}
        label="Clear the view"
        aria-pressed={props.shaping.clearedAt !== null}
        onClick={() => runInView("clearView")}
      />
    </div>
  );
}
