import { errorMessage } from "../../shared/insights/errors.ts";

// What the commands and the MCP server both say about a source, as plain data.

import type { ErrorCluster } from "../../shared/insights/errors.ts";
import type { Scope } from "../../shared/insights/scope.ts";
import { type ToolFigures, toolTimings } from "../../shared/insights/tool-timings.ts";
import { phraseText } from "../../shared/model/phrase.ts";
import { StepFlag } from "../../shared/model/step.ts";
import type { StepIndex } from "../../shared/model/tables.ts";
import { type SourceTotals, sourceTotals } from "../../shared/model/totals.ts";
import type { Trace } from "../../shared/model/trace.ts";
import { isoTime } from "../../shared/model/units.ts";
import { atOnce } from "../../shared/model/work.ts";
import type { StepRow } from "../../shared/protocol.ts";
import { conversationRow } from "../engine/pages/conversations.ts";
import type { Reader } from "../engine/pages/reader.ts";
import { stepRow } from "../engine/pages/traces.ts";

/** Stands for the id of the conversation that gathers events with none. */
export const NO_ID = "none";

export function summaryAnswer({ format, index }: Reader): SourceTotals & { format: string } {
  return { format: format.id, ...sourceTotals(index) };
}

interface ConversationAnswer {
  id: string;
  title: string;
  exchanges: number;
  toolCalls: number;
  failedToolCalls: number;
}

export function conversationAnswer(reader: Reader, root: StepIndex): ConversationAnswer {
  const { id, title, userTurns, toolCalls, failedToolCalls } = conversationRow(reader, root);
  return { id: id ?? NO_ID, title, exchanges: userTurns, toolCalls, failedToolCalls };
}

interface StepAnswer extends Pick<StepRow, "kind" | "name" | "status" | "durationMs"> {
  summary: string;
  notes: string[];
  inferred: boolean;
  line: number | null;
  file?: string;
}

export function stepAnswer(reader: Reader, trace: Trace, step: StepIndex): StepAnswer {
  const { steps } = reader.index;
  const { line, file } = reader.lineOf(steps.firstRow[step]);
  const { kind, name, status, durationMs, words, badges } = stepRow(reader, trace, step);
  return {
    kind,
    name,
    status,
    durationMs,
    summary: phraseText(words),
    notes: badges.map(({ text }) => text),
    inferred: step !== trace.root && (steps.flags[step] & StepFlag.Inferred) !== 0,
    line,
    ...(file !== null && { file }),
  };
}

export function toolsAnswer(reader: Reader, scope: Scope): ToolFigures[] {
  return atOnce(toolTimings(reader, scope.hasStep)).map(({ bands, latest, ...figures }) => figures);
}

interface ErrorAnswer {
  message: string;
  count: number;
  firstSeen: string | null;
  lastSeen: string | null;
}

export function errorAnswer(reader: Reader, { occurrences, firstSeen, lastSeen }: ErrorCluster): ErrorAnswer {
  return {
    message: errorMessage(reader, occurrences[0]),
    count: occurrences.length,
    firstSeen: isoTime(firstSeen),
    lastSeen: isoTime(lastSeen),
  };
}

/** Set where few rules apply, so that finding nothing is not taken for health. It follows the source's name. */
export function rulesCaveat({ format: { name, rules, conversations }, index }: Reader): string | undefined {
  if (rules || conversations || index.events.length === 0) return undefined;
  return `is read as ${name}, so it is checked only for fatal errors and secrets`;
}
