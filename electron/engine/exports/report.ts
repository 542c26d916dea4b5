import { type EvidencePlace, placeName } from "../../../shared/findings.ts";
import type { Fact } from "../../../shared/model/detail.ts";
import { dotted, phraseText, sentence } from "../../../shared/model/phrase.ts";
import type { Tokens } from "../../../shared/model/step.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { NO_STEP, type StepIndex } from "../../../shared/model/tables.ts";
import { shortened } from "../../../shared/model/text.ts";
import { isCall, type StepCounts, sourceTotals } from "../../../shared/model/totals.ts";
import { formatCount, isoTime, plural } from "../../../shared/model/units.ts";
import type { Evidence, Severity, Verdict } from "../../../shared/rules/rule.ts";
import { withoutEscapes } from "../../../shared/scan/clean.ts";
import type { Finding } from "../findings/diagnosis.ts";
import { conversationRoots, conversationRow } from "../pages/conversations.ts";
import { summaryOf } from "../pages/events.ts";
import { evidencePlace, findingRow } from "../pages/findings.ts";
import type { Reader } from "../pages/reader.ts";
import { stepRow, usageUnder } from "../pages/traces.ts";
import type { Material, Origin } from "./exporter.ts";
import { type TreeRow, treeRows } from "./report-tree.ts";

// What a bug report says, apart from how Markdown or HTML says it. Any text in it may come from a log.

export interface Quotation {
  place: string;
  summary: string;
  text: string;
}

export interface ReportedFinding extends Verdict {
  rule: string;
  title: string;
  severity: Severity;
  count: number;
  quotations: Quotation[];
  /** Where else it shows. */
  elsewhere: string;
}

export type Block =
  | { type: "title" | "heading" | "note"; text: string }
  | { type: "facts"; facts: Fact[] }
  | { type: "finding"; finding: ReportedFinding }
  | { type: "tree"; rows: Iterable<TreeRow> };

interface QuotationLimits {
  quotations: number;
  length: number;
}

const MAX_FINDINGS = 200;
const MAX_CONVERSATIONS = 10;
const MAX_TREE_ROWS = 300;
const MAX_OTHER_PLACES = 20;
const LIMITS: QuotationLimits = { quotations: 5, length: 2000 };

export function stepOfEvidence({ index }: Reader, { row, step }: Evidence): StepIndex {
  return step || index.events.step[row];
}

/** A stored message holds many steps, so there the step is quoted rather than the record. */
function quote(reader: Reader, evidence: Evidence, place: EvidencePlace, length: number): Quotation {
  const { steps } = reader.index;
  const step = stepOfEvidence(reader, evidence);
  const quoted = (summary: string, text: string): Quotation => ({
    place: placeName(place),
    summary: shortened(summary, 200),
    text: shortened(withoutEscapes(text).replaceAll("\r\n", "\n"), length),
  });
  if (place.line !== undefined || !isCall(steps, step))
    return quoted(phraseText(summaryOf(reader, evidence.row)), reader.raw(evidence.row));
  const { name, words } = stepRow(reader, reader.trace(steps.conversation[step]), step);
  return quoted(`${name} ${phraseText(words)}`, reader.conversations.errorOf?.(new StepView(reader, step)) ?? "");
}

export function findingBlock(reader: Reader, found: Finding, { quotations, length }: QuotationLimits): Block {
  const { evidence, ...finding } = findingRow(reader, found, (_, shown) => shown);
  const placed = evidence.map((shown) => [shown, evidencePlace(reader, shown)] as const);
  const others = placed.slice(quotations).map(([, place]) => placeName(place));
  return {
    type: "finding",
    finding: {
      ...finding,
      message: shortened(finding.message, length),
      quotations: placed.slice(0, quotations).map(([shown, place]) => quote(reader, shown, place, length)),
      elsewhere: others.slice(0, MAX_OTHER_PLACES).join("; ") + (others.length > MAX_OTHER_PLACES ? "; …" : ""),
    },
  };
}

/** Each finding with only those of its occurrences that count. */
export function findingsWhere(reader: Reader, counts: (evidence: Evidence) => boolean): Finding[] {
  return (reader.diagnosis?.findings ?? [])
    .map(({ rule, occurrences }) => ({ rule, occurrences: occurrences.filter(counts) }))
    .filter(({ occurrences }) => occurrences.length > 0);
}

export function isIn(reader: Reader, root: StepIndex): (evidence: Evidence) => boolean {
  const trace = reader.trace(root);
  return (evidence) => trace.has(stepOfEvidence(reader, evidence));
}

export function facts(values: Record<string, string | false | null>): Block {
  return { type: "facts", facts: Object.entries(values).filter((fact): fact is Fact => Boolean(fact[1])) };
}

function describeCounts({ conversations }: Reader, { userTurns, toolCalls, failedToolCalls }: StepCounts): string {
  if (!conversations.nouns.turn) return "";
  const failed = failedToolCalls > 0 && `${formatCount(failedToolCalls)} failed`;
  return dotted(plural(userTurns, conversations.nouns.turn), plural(toolCalls, "tool call"), failed);
}

function describeTokens({ input, cacheRead, cacheWrite, output }: Tokens): string {
  const counts = Object.entries({ input, "cache read": cacheRead, "cache write": cacheWrite, output });
  return dotted(...counts.map(([name, count]) => count !== null && `${formatCount(count)} ${name}`));
}

export function describeOrigin({ name, reader }: Origin): string {
  return `${name}, read as ${reader.format.name}`;
}

export function conversationBlocks(reader: Reader, root: StepIndex, rows: Iterable<TreeRow>): Block[] {
  const conversation = conversationRow(reader, root);
  return [
    {
      type: "heading",
      text: `${sentence(reader.conversations.nouns.conversation)}: ${shortened(conversation.title, 100)}`,
    },
    facts({
      Id: conversation.id && shortened(conversation.id, 200),
      "Last active": isoTime(conversation.time),
      Steps: describeCounts(reader, conversation),
      Tokens: describeTokens(usageUnder(reader, reader.trace(root), root)),
    }),
    { type: "tree", rows },
  ];
}

/** Those that the gravest findings are in, or else the newest. */
function citedRoots(reader: Reader, findings: Finding[]): StepIndex[] {
  const all = conversationRoots(reader);
  const listed = new Set(all);
  const { conversation } = reader.index.steps;
  const cited = findings.map(({ occurrences }) => conversation[stepOfEvidence(reader, occurrences[0])]);
  const roots = [...new Set(cited)].filter((root) => root !== NO_STEP && listed.has(root));
  return roots.length > 0 ? roots.slice(0, MAX_CONVERSATIONS) : all.slice(0, 1);
}

export function* report({ origins: [origin], root, query, isMasked, scope, advance }: Material): Generator<Block> {
  const { reader } = origin;
  const totals = sourceTotals(reader.index);
  const matched = scope();
  const isWithin = root === undefined ? () => true : isIn(reader, root);
  const findings = findingsWhere(reader, (evidence) => matched.hasRow(evidence.row) && isWithin(evidence));
  const hasSteps = root === undefined && reader.format.conversations !== undefined;
  yield { type: "title", text: `Bug report: ${origin.name}` };
  yield facts({
    Source: describeOrigin(origin),
    Records: dotted(formatCount(totals.records), totals.unparsed > 0 && `${formatCount(totals.unparsed)} unparsed`),
    Steps:
      hasSteps &&
      dotted(plural(totals.conversations, reader.conversations.nouns.conversation), describeCounts(reader, totals)),
    Tokens: hasSteps && describeTokens(totals.tokens),
    Query: query,
    Secrets: isMasked ? "masked" : "NOT masked",
  });
  yield { type: "heading", text: "Findings" };
  if (findings.length === 0) yield { type: "note", text: "Nothing found." };
  for (const finding of findings.slice(0, MAX_FINDINGS)) yield findingBlock(reader, finding, LIMITS);
  if (findings.length > MAX_FINDINGS)
    yield { type: "note", text: `These are the gravest ${MAX_FINDINGS} of ${formatCount(findings.length)} findings.` };
  const roots = root === undefined ? citedRoots(reader, findings) : [root];
  const maxRows = root !== undefined || totals.conversations === 1 ? Number.POSITIVE_INFINITY : MAX_TREE_ROWS;
  for (const [at, shown] of roots.entries()) {
    advance(at / roots.length);
    yield* conversationBlocks(reader, shown, treeRows(reader, shown, maxRows));
  }
  if (hasSteps && roots.length < totals.conversations) {
    const all = plural(totals.conversations, reader.conversations.nouns.conversation);
    yield { type: "note", text: `This report shows the trees of ${roots.length} of ${all}.` };
  }
}
