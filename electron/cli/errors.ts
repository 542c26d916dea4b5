import { jsonLine } from "../../shared/model/inert.ts";
import { errorClusters } from "../engine/pages/errors.ts";
import { errorAnswer } from "./answers.ts";
import type { CommonOptions } from "./open.ts";
import { openScoped } from "./scoped.ts";
import { printLines, table } from "./terminal.ts";

const LINES_SHOWN = 3;

function describeLines(lines: number[]): string {
  return lines.slice(0, LINES_SHOWN).join(", ") + (lines.length > LINES_SHOWN ? ", …" : "") || "none";
}

export async function errors(path: string, query: string | undefined, options: CommonOptions): Promise<void> {
  const { reader, scope } = await openScoped(path, query ?? "", options);
  const clusters = errorClusters(reader, scope).map((cluster) => ({
    ...errorAnswer(reader, cluster),
    lines: cluster.occurrences.flatMap(({ row }) => reader.index.events.line[row] || []),
  }));
  if (options.json) return printLines([jsonLine(clusters)]);
  if (clusters.length === 0) return printLines([query ? "No errors match." : "No errors in this source."]);
  const rows = clusters.map(({ count, lastSeen, lines, message }) => [
    count,
    lastSeen ?? "unknown",
    describeLines(lines),
    message,
  ]);
  return printLines(table([["COUNT", "LAST SEEN", "LINES", "MESSAGE"], ...rows]));
}
