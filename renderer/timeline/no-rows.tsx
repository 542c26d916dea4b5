import { Eraser, Inbox, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { sentence } from "../../shared/model/phrase.ts";
import { plural } from "../../shared/model/units.ts";
import type { SourceId, TimelinePage } from "../../shared/protocol.ts";
import type { Shaping } from "../state/store.ts";
import { setQuery, shape } from "../state/timeline.ts";
import { Button } from "../ui/controls.tsx";
import { Empty, Loading } from "../ui/empty.tsx";

interface Props {
  source: SourceId;
  shaping: Shaping;
  page: TimelinePage | undefined;
  events: number;
  isIndexing: boolean;
}

export function NoRows({ source, shaping, page, events, isIndexing }: Props): ReactNode {
  const clearQuery = <Button onClick={() => setQuery(source, "")}>Show all events</Button>;
  if (page?.error)
    return (
      <Empty icon={SearchX} title="The query was stopped" isError action={clearQuery}>
        {sentence(page.error)}.
      </Empty>
    );
  if (!page || isIndexing || page.progress < 1)
    return <Loading>{shaping.query === "" ? "Reading…" : "Searching…"}</Loading>;
  if (events === 0)
    return (
      <Empty icon={Inbox} title="Nothing here yet">
        This source is empty. Events appear as they are written.
      </Empty>
    );
  if (shaping.clearedAt) {
    return (
      <Empty
        icon={Eraser}
        title="The view is cleared"
        action={<Button onClick={() => shape(source, { clearedAt: null })}>Show the earlier events</Button>}
      >
        New events appear here. The source itself is untouched.
      </Empty>
    );
  }
  return (
    <Empty icon={SearchX} title="No events match" action={clearQuery}>
      None of the {plural(events, "event")} so far matches this query.
    </Empty>
  );
}
