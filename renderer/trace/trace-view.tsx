import "./trace.css";
import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { COST_LABELS } from "../../shared/model/cost.ts";
import { formatCompact, formatCost, formatCount, formatDuration } from "../../shared/model/units.ts";
import type { ConversationRef, SourceStatus, TraceShape } from "../../shared/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { CopyForModel } from "../exports/copy-for-model.tsx";
import { showConversation } from "../state/actions.ts";
import { useApp } from "../state/store.ts";
import { Button, type Stat, Stats } from "../ui/controls.tsx";
import { Empty, Loading } from "../ui/empty.tsx";
import { Failure } from "../ui/guard.tsx";
import { promptTokens } from "../ui/usage.ts";
import { TraceTree } from "./trace-tree.tsx";

function totalsOf({ totals }: TraceShape, turn: string | undefined): Stat[] {
  const { userTurns, toolCalls, failedToolCalls, durationMs, output, cacheHitRate, costUsd } = totals;
  const duration = { label: "duration", value: durationMs === null ? null : formatDuration(durationMs) };
  if (turn === undefined) return [duration];
  return [
    { label: userTurns === 1 ? turn : `${turn}s`, value: formatCount(userTurns) },
    {
      label: `tool call${toolCalls === 1 ? "" : "s"}${failedToolCalls > 0 ? `, ${formatCount(failedToolCalls)} failed` : ""}`,
      value: formatCount(toolCalls),
    },
    duration,
    {
      label: "tokens in / out",
      value: output === null ? null : `${formatCompact(promptTokens(totals))} / ${formatCompact(output)}`,
    },
    { label: "cache hit, median", value: cacheHitRate === null ? null : `${cacheHitRate}%` },
    { label: COST_LABELS[totals.costBasis], value: costUsd === null ? null : formatCost(costUsd) },
  ];
}

export function TraceView({
  source,
  conversation,
}: {
  source: SourceStatus;
  conversation: ConversationRef;
}): ReactNode {
  const sources = useApp((state) => state.sources);
  const { value: shape, error } = useAnswer(
    "trace",
    [conversation],
    sources.map(({ id }) => id),
  );
  const nouns = source.format?.nouns ?? { conversation: "conversation", turn: "turn" };
  if (error !== null) return <Failure message={error} />;
  if (shape === undefined) return <Loading />;
  if (shape === null)
    return (
      <Empty icon={GitBranch} title={`This ${nouns.conversation} is gone`}>
        It is no longer in the source. Choose another in the sidebar.
      </Empty>
    );
  return (
    <>
      <div className="trace-totals">
        <Stats stats={totalsOf(shape, nouns.turn)} />
        <CopyForModel subject={shape.ref} />
      </div>
      {shape.elsewhere.length > 0 && (
        <div className="actions elsewhere">
          {shape.elsewhere.map((other) => (
            <Button key={other.source} className="link" onClick={() => showConversation(other, "Trace")}>
              Show in {sources.find(({ id }) => id === other.source)?.name}
            </Button>
          ))}
        </div>
      )}
      {shape.steps.length > 1 ? (
        <TraceTree shape={shape} turn={nouns.turn ?? "step"} firstScale={nouns.turn ? "turn" : "whole"} />
      ) : (
        <Empty icon={GitBranch} title="No steps">
          Nothing that can be read has been said or done in this {nouns.conversation}. The inspector has its details.
        </Empty>
      )}
    </>
  );
}
