import "./insights.css";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { InsightsPage } from "../../shared/insights/page.ts";
import type { SourceStatus } from "../../shared/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { shapingOf, useApp } from "../state/store.ts";
import { shape, viewOf } from "../state/timeline.ts";
import { useCommands } from "../state/view-commands.ts";
import { QueryBar } from "../timeline/query-bar.tsx";
import { Empty, Loading } from "../ui/empty.tsx";
import { Failure } from "../ui/guard.tsx";
import { ErrorsCard } from "./errors-card.tsx";
import { ModelsCard } from "./models-card.tsx";
import { Remark } from "./parts.tsx";
import { ReviewCard } from "./review-card.tsx";
import { TimeCard } from "./time-card.tsx";
import { ToolsCard } from "./tools-card.tsx";
import { UsageCard } from "./usage-card.tsx";

/** `turnNoun` is undefined for a format with no turns, which has only errors to show. */
function Cards({ page, turnNoun }: { page: InsightsPage; turnNoun: string | undefined }): ReactNode {
  if (turnNoun === undefined) {
    return (
      <>
        <ErrorsCard errors={page.errors} />
        <Remark>This format records no turns, tool calls or tokens.</Remark>
      </>
    );
  }
  return (
    <>
      {page.review && <ReviewCard review={page.review} />}
      <ToolsCard tools={page.tools} />
      <TimeCard page={page} noun={turnNoun} />
      <ErrorsCard errors={page.errors} />
      <UsageCard usage={page.usage} />
      <ModelsCard models={page.models} />
    </>
  );
}

export function Insights({ source }: { source: SourceStatus }): ReactNode {
  const shaping = useApp((state) => shapingOf(state, source.id));
  // Rows of context are no matches, and order changes no figure.
  const view = viewOf([source.id], { ...shaping, hasContext: false, isSorted: false });
  const isIndexing = source.phase === "indexing";
  const matches = useAnswer("timeline", [view, 0, 0], view.sources).value;
  // Figures for a part of the source would only take time from reading the rest.
  const { value: page, args, error } = useAnswer("insights", isIndexing ? null : [view], view.sources);
  const isCurrent = JSON.stringify(args?.[0]) === JSON.stringify(view);
  useCommands({ toggleFilter: () => shape(source.id, { isFilterOff: !shaping.isFilterOff }) });

  function content(): ReactNode {
    if (error !== null) return <Failure message={error} />;
    if (!page) return <Loading>{isIndexing ? "Reading the source…" : "Counting…"}</Loading>;
    if (matches?.total === 0 && matches.progress === 1)
      return <Empty icon={SearchX} title={view.query === "" ? "No events yet" : "No events match the query"} />;
    return (
      <div className="insights" aria-busy={!isCurrent}>
        {view.clearedAt && <Remark>The timeline was cleared. Only the events since then are counted.</Remark>}
        <Cards page={page} turnNoun={source.format?.nouns?.turn} />
      </div>
    );
  }

  return (
    <div className="column">
      <div className="toolbar">
        <QueryBar source={source} shaping={shaping} page={matches} events={source.events} />
      </div>
      {content()}
    </div>
  );
}
