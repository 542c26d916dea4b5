import { safe, safeLines } from "../../../shared/model/inert.ts";
import { dotted, sentence } from "../../../shared/model/phrase.ts";
import { formatCount } from "../../../shared/model/units.ts";
import { SEVERITY_NOUNS } from "../../../shared/rules/rule.ts";
import type { Exporter } from "./exporter.ts";
import { type Block, type ReportedFinding, report } from "./report.ts";
import type { TreeRow } from "./report-tree.ts";

/** Words that Markdown or an issue tracker would act on. A backslash does not stop a bare address becoming a link. */
const LIVE_WORD = /[\\`*_[\]<>&~|@#$]|:\/\/|www\./i;
const WITHIN_QUOTES = /[^“(](?:.*[^”),.:;])?/;
const LIST_MARKER = /^(?:[-+=]+|\d+[.)])$/;

function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : fence + text + fence;
}

function inline(text: string): string {
  const words = text.trim().split(/\s+/).map(safe);
  const inert = (word: string, at: number): string => {
    if (at === 0 && LIST_MARKER.test(word)) return code(word);
    return LIVE_WORD.test(word) ? word.replace(WITHIN_QUOTES, code) : word;
  };
  return words.map(inert).join(" ");
}

function fenced(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}text\n${safeLines(text)}\n${fence}\n\n`;
}

function* findingText(finding: ReportedFinding): Generator<string> {
  const { severity, title, count, rule, message, next, quotations, elsewhere } = finding;
  const times = count > 1 ? ` (${formatCount(count)} times)` : "";
  yield `### ${sentence(SEVERITY_NOUNS[severity])}: ${inline(title)}${times}\n\n${inline(message)}\n\n`;
  yield `**Next:** ${inline(next)} (rule ${code(rule)})\n\n`;
  for (const { place, summary, text } of quotations)
    yield `**${inline(place)}:** ${inline(summary)}\n\n${text && fenced(text)}`;
  if (elsewhere) yield `Also at: ${inline(elsewhere)}\n\n`;
}

/** It begins with a dash, so nothing in it can end the fence around it. */
function treeLine({ depth, name, summary, badges, duration, place }: TreeRow): string {
  const notes = dotted(
    duration,
    place.replace(/^(?:Line|Message)/, (word) => word.toLowerCase()),
  );
  const parts = [name.text, summary, ...badges.map(({ text }) => `[${text}]`), notes && `(${notes})`];
  return `${"  ".repeat(depth)}- ${safe(parts.filter(Boolean).join(" "))}\n`;
}

export function* asMarkdown(blocks: Iterable<Block>): Generator<string> {
  for (const block of blocks) {
    switch (block.type) {
      case "facts":
        yield `${block.facts.map(([label, value]) => `- **${label}:** ${inline(value)}\n`).join("")}\n`;
        break;
      case "finding":
        yield* findingText(block.finding);
        break;
      case "tree":
        yield "```text\n";
        for (const row of block.rows) yield treeLine(row);
        yield "```\n\n";
        break;
      default:
        yield `${{ title: "# ", heading: "## ", note: "" }[block.type]}${inline(block.text)}\n\n`;
    }
  }
}

export const markdown: Exporter = {
  name: "Bug report in Markdown",
  about: "Findings, evidence and tree, to paste into an issue",
  of: "either",
  extension: "md",
  needsFindings: true,
  write: (material) => asMarkdown(report(material)),
};
