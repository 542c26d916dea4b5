import { basename } from "node:path";
import { jsonLine } from "../../shared/model/inert.ts";
import { atOnce } from "../../shared/model/work.ts";
import { errorClusters } from "../engine/pages/errors.ts";
import { errorAnswer } from "./answers.ts";
import type { CommonOptions } from "./open.ts";
import { openScoped } from "./scoped.ts";
import { printLines, table } from "./terminal.ts";

const LINES_SHOWN = 3;

function describeLines(lines: number[], files: (string | null)[] = []): string {
  const shown = lines.slice(0, LINES_SHOWN).map((line, at) => (files[at] ? `${basename(files[at])}:${line}` : line));
  return shown.join(", ") + (lines.length > LINES_SHOWN ? ", …" : "") || "none";
}

export async function errors(path: string, query: string | undefined, options: CommonOptions): Promise<void> {
  const { reader, scope } = await openScoped(path, query ?? "", options);
  const clusters = atOnce(errorClusters(reader, scope)).map((cluster) => ({
    ...errorAnswer(reader, cluster),
    lines: cluster.occurrences.flatMap(({ row }) => reader.index.events.lineOf(row) || []),
    // Where a source spans files: for each line its file, which is null for the one that was named.
    ...(reader.store.paths.length > 1 &&
      reader.format.storage === "log" && { files: cluster.occurrences.map(({ row }) => reader.lineOf(row).file) }),
  }));
  if (options.json) return printLines([jsonLine(clusters)]);
  if (clusters.length === 0) return printLines([query ? "No errors match." : "No errors in this source."]);
  const rows = clusters.map(({ count, lastSeen, lines, files, message }) => [
    count,
    lastSeen ?? "unknown",
    describeLines(lines, files),
    message,
  ]);
  return printLines(table([["COUNT", "LAST SEEN", "LINES", "MESSAGE"], ...rows]));
}
