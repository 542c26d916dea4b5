import { jsonLine } from "../../shared/model/inert.ts";
import { formatDuration } from "../../shared/model/units.ts";
import { toolsAnswer } from "./answers.ts";
import type { CommonOptions } from "./open.ts";
import { openScoped } from "./scoped.ts";
import { printLines, table } from "./terminal.ts";

const UNKNOWN = "unknown";

export async function tools(path: string, query: string | undefined, options: CommonOptions): Promise<void> {
  const { reader, scope } = await openScoped(path, query ?? "", options);
  const timings = toolsAnswer(reader, scope);
  if (options.json) return printLines([jsonLine(timings)]);
  if (timings.length === 0) return printLines([query ? "No tool calls match." : "No tool calls in this source."]);
  const aligned = (text: string): string => text.padStart(UNKNOWN.length);
  const rows = timings.map((tool) => [
    tool.name,
    tool.calls,
    tool.failed,
    tool.unfinished,
    ...[tool.totalMs, tool.p50Ms, tool.p95Ms, tool.maxMs].map((ms) =>
      aligned(ms === null ? UNKNOWN : formatDuration(ms)),
    ),
  ]);
  const head = ["TOOL", "CALLS", "FAILED", "UNFINISHED", ...["TOTAL", "P50", "P95", "MAX"].map(aligned)];
  return printLines(table([head, ...rows]));
}
