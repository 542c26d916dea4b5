import { jsonLine } from "../../shared/model/inert.ts";
import { muted, phraseText, strong } from "../../shared/model/phrase.ts";
import { shortened } from "../../shared/model/text.ts";
import type { Trace } from "../../shared/model/trace.ts";
import { formatDuration } from "../../shared/model/units.ts";
import { conversationRoots } from "../engine/pages/conversations.ts";
import type { Reader } from "../engine/pages/reader.ts";
import { stepRow } from "../engine/pages/traces.ts";
import { conversationAnswer, stepAnswer } from "./answers.ts";
import { findConversation } from "./find-conversation.ts";
import { type CommonOptions, openWhole, tellIfListIsCut } from "./open.ts";
import { phraseLine, printLines, table } from "./terminal.ts";

interface StepJson {
  children: StepJson[];
}

function treeAsJson(reader: Reader, trace: Trace): StepJson {
  const lineage: StepJson[] = [];
  for (const [position, step] of trace.order.entries()) {
    const depth = trace.depths[position];
    const node = { ...stepAnswer(reader, trace, step), children: [] };
    lineage[depth - 1]?.children.push(node);
    lineage[depth] = node;
  }
  return lineage[0];
}

const MAX_SUMMARY_LENGTH = 100;

function* treeAsText(reader: Reader, trace: Trace): Generator<string> {
  for (const [position, step] of trace.order.entries()) {
    const { name, words, badges, durationMs } = stepRow(reader, trace, step);

    const parts = [
      strong(name),
      muted(shortened(phraseText(words), MAX_SUMMARY_LENGTH)),
      ...badges.map(({ text, tone }) => ({ text: `[${text}]`, tone })),
      muted(durationMs === null ? "" : `(${formatDuration(durationMs)})`),
    ];
    yield "  ".repeat(trace.depths[position]) + phraseLine(parts.filter(({ text }) => text !== ""));
  }
}

export async function trace(path: string, id: string | undefined, options: CommonOptions): Promise<void> {
  const reader = (await openWhole(path, options)).reader();
  tellIfListIsCut(reader);
  if (id !== undefined) {
    const tree = reader.trace(findConversation(reader, id));
    return printLines(options.json ? [jsonLine(treeAsJson(reader, tree))] : treeAsText(reader, tree));
  }
  const listed = conversationRoots(reader).map((root) => conversationAnswer(reader, root));
  if (options.json) return printLines([jsonLine(listed)]);
  if (listed.length === 0) return printLines([`No conversations in this source (${reader.format.name}).`]);
  const rows = listed.map((row) => [row.id, row.exchanges, row.toolCalls, row.failedToolCalls, row.title]);
  return printLines(table([["ID", "TURNS", "TOOLS", "FAILED", "TITLE"], ...rows]));
}
