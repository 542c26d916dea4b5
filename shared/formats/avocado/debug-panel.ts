import { asList, asText, type Fields, toNumber } from "../../model/json.ts";

/** The outcome as the editor words it, which differs from telemetry for a guardrail failure. */
function outcomeOf({ outcome, reasonCategory }: Fields): string {
  if (outcome !== "guardrail_failure") return asText(outcome);
  return reasonCategory === "ambiguity" ? "needs_clarification" : "validation_error";
}

function labelled(values: Record<string, Fields[string] | false>, between: string, separator: string): string {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined && value !== null && value !== false && value !== "")
    .map(([label, value]) => `${label}${between}${asText(value)}`)
    .join(separator);
}

/** The editor's Debug panel for one request, as its copy button gives it. `start` is the server's first line about it. */
export function debugPanel(rows: Fields[], start: Fields): string {
  const latest = (key: string): Fields[string] => rows.findLast((row) => row[key] !== undefined)?.[key];
  const result = rows.findLast(({ phase }) => phase === "result") ?? {};
  const plan = rows.findLast(({ phase }) => phase === "plan_generated") ?? {};
  const milestones = rows.filter(({ phase }) => phase === "milestone");
  const [site, session] = asText(latest("session")).split("::");
  const hasUsage = toNumber(plan.inputTokens) > 0 || toNumber(plan.outputTokens) > 0;
  const context = {
    page: latest("effectiveSlug"),
    site: session && site,
    block: start.activeBlockId,
    path: start.activeEditablePath,
  };
  return labelled(
    {
      traceId: latest("id") ?? start.chatRequestId,
      promptHash: latest("promptHash"),
      outcome: outcomeOf(result),
      reason: result.reasonCategory,
      reasonDetail: result.reason,
      intent: latest("intent"),
      plannerTier: latest("plannerTier"),
      model: latest("modelUsed") && `${asText(latest("modelUsed"))} (${asText(latest("plannerSource"))})`,
      planningAttempts: toNumber(latest("planningAttempts")) > 1 && latest("planningAttempts"),
      opCount: latest("opCount"),
      skippedOps: toNumber(latest("skippedOpCount")) > 0 && `[${asText(latest("skippedOpCount"))}]`,
      ops: asList(latest("opTypes")).map(asText).join(", "),
      tokens: hasUsage && labelled({ in: plan.inputTokens, out: plan.outputTokens, total: plan.totalTokens }, ":", " "),
      cost: hasUsage && typeof plan.estimatedUsd === "number" && `$${plan.estimatedUsd.toFixed(4)}`,
      timeline: milestones
        .map((row) => `${asText(row.timelineStage)}:${asText(row.totalDurationMs) || "?"}ms`)
        .join(" -> "),
      prompt: latest("promptExcerpt") ?? start.message,
      context: labelled(context, ": ", ", "),
    },
    ": ",
    "\n",
  );
}
