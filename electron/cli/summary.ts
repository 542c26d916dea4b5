import { jsonLine } from "../../shared/model/inert.ts";
import { dotted } from "../../shared/model/phrase.ts";
import type { SourceTotals } from "../../shared/model/totals.ts";
import { formatCount } from "../../shared/model/units.ts";
import { summaryAnswer } from "./answers.ts";
import { type CommonOptions, openWhole, tellIfListIsCut } from "./open.ts";
import { printLines, table } from "./terminal.ts";

function describeTokens({ input, cacheRead, cacheWrite, output }: SourceTotals["tokens"]): string {
  const counts = Object.entries({ input, "cache read": cacheRead, "cache write": cacheWrite, output });
  if (counts.every(([, count]) => count === null)) return "unknown";
  return dotted(...counts.map(([name, count]) => `${count === null ? "unknown" : formatCount(count)} ${name}`));
}

export async function summary(path: string, options: CommonOptions): Promise<void> {
  const reader = (await openWhole(path, options)).reader();
  const { format } = reader;
  const totals = summaryAnswer(reader);
  tellIfListIsCut(reader);
  if (options.json) return printLines([jsonLine(totals)]);
  const levels = Object.entries(totals.levels).map(([name, count]) => count > 0 && `${formatCount(count)} ${name}`);
  return printLines(
    table([
      ["Format", `${format.name} (${format.id})`],
      ["Records", formatCount(totals.records)],
      ["Unparsed", formatCount(totals.unparsed)],
      ["Levels", dotted(...levels) || "unknown"],
      ["Conversations", formatCount(totals.conversations)],
      ["User turns", formatCount(totals.userTurns)],
      ["Tool calls", `${formatCount(totals.toolCalls)}, ${formatCount(totals.failedToolCalls)} failed`],
      ["Tokens", describeTokens(totals.tokens)],
    ]),
  );
}
