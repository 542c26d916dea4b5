import { existsSync } from "node:fs";
import type { Comparison } from "../../shared/findings.ts";
import {
  figureRows,
  findingGroups,
  NO_ORDER,
  promptGroups,
  toolRows,
} from "../../shared/insights/comparison-tables.ts";
import { orderLines } from "../../shared/insights/order-diff.ts";
import { jsonLine, safe } from "../../shared/model/inert.ts";
import { atOnce } from "../../shared/model/work.ts";
import { SEVERITY_TONES } from "../../shared/rules/rule.ts";
import { compareSides, type Examined } from "../engine/findings/compare.ts";
import type { Diagnosis } from "../engine/findings/diagnosis.ts";
import { findConversation } from "./find-conversation.ts";
import { type CommonOptions, type Opened, openWhole } from "./open.ts";
import { withProgress } from "./progress.ts";
import { printLines, table, toned } from "./terminal.ts";

/** `SOURCE#ID`, unless a file has that very name. */
function split(side: string): [path: string, id?: string] {
  const [, path, id] = (!existsSync(side) && /^(.+)#([^#]+)$/.exec(side)) || [side, side];
  return [path, id];
}

async function examine({ session, source, reader }: Opened, id: string | undefined): Promise<Examined> {
  const diagnosis = (await withProgress(
    "Looking for faults",
    session.findings.diagnose(source.request.id),
  )) as Diagnosis;
  return { reader: reader(), diagnosis, root: id === undefined ? undefined : findConversation(reader(), id) };
}

function* asText(comparison: Comparison): Generator<string> {
  const heading = (text: string): string => `\n${toned(text, "strong")}`;
  yield* table([["", "Before", "After"], ...figureRows(comparison)]);
  if (comparison.tools.length > 0) yield* ["", ...table([["Tool", "Before", "After"], ...toolRows(comparison)])];
  for (const [title, changes] of findingGroups(comparison)) {
    yield heading(`${title}: ${changes.length}`);
    for (const { severity, before, after, message } of changes)
      yield `  ${toned(severity.padEnd(6), SEVERITY_TONES[severity])}  ${before} → ${after}  ${safe(message)}`;
  }
  for (const [title, prompts] of promptGroups(comparison))
    yield* [heading(title), ...prompts.map((prompt) => `  ${safe(prompt)}`)];
  yield heading("Event order");
  if (!comparison.order) yield `  ${NO_ORDER}`;
  for (const { side, text } of orderLines(comparison.order ?? []))
    yield toned(text, side === "both" ? "muted" : side === "before" ? "bad" : "good");
}

export async function compare(before: string, after: string, options: CommonOptions): Promise<void> {
  const [[firstPath, firstId], [secondPath, secondId]] = [split(before), split(after)];
  const first = await openWhole(firstPath, options);
  const second = secondPath === firstPath ? first : await openWhole(secondPath, options);
  const comparison = atOnce(compareSides(await examine(first, firstId), await examine(second, secondId)));
  await printLines(options.json ? [jsonLine(comparison)] : asText(comparison));
}
