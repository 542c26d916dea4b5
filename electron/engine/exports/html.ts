import { hash } from "node:crypto";
import { safeLines } from "../../../shared/model/inert.ts";
import { sentence, type Words } from "../../../shared/model/phrase.ts";
import { formatCount } from "../../../shared/model/units.ts";
import { SEVERITY_NOUNS, SEVERITY_TONES } from "../../../shared/rules/rule.ts";
import type { Exporter } from "./exporter.ts";
import { MAX_INDENT, STYLE } from "./html-style.ts";
import { type Block, type ReportedFinding, report } from "./report.ts";
import type { TreeRow } from "./report-tree.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** The only way that text enters the page. */
function element(tag: string, text: string, className?: string): string {
  const escaped = safeLines(text).replace(/[&<>"']/g, (sign) => ENTITIES[sign]);
  return `<${tag}${className ? ` class="${className}"` : ""}>${escaped}</${tag}>`;
}

function badge({ text, tone }: Words): string {
  return element("span", text, `badge ${tone}`);
}

function head(title: string): string {
  const policy = `default-src 'none'; style-src 'sha256-${hash("sha256", STYLE, "base64")}'; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${element("title", title)}
<style>${STYLE}</style>
</head>
<body><main>
`;
}

function card({ severity, title, count, rule, message, next, quotations, elsewhere }: ReportedFinding): string {
  const heading = [
    badge({ text: sentence(SEVERITY_NOUNS[severity]), tone: SEVERITY_TONES[severity] }),
    element("span", title),
    count > 1 ? badge({ text: `${formatCount(count)} times`, tone: "muted" }) : "",
    element("code", rule, "muted"),
  ];
  const figures = quotations.map(
    ({ place, summary, text }) =>
      `<figure><figcaption>${element("span", place, "strong")} ${element("span", summary, "muted")}</figcaption>${text && element("pre", text)}</figure>\n`,
  );
  return `<article><h3>${heading.join(" ")}</h3>
${element("p", message)}
<p>${element("span", "Next", "strong")} ${element("span", next, "muted")}</p>
${figures.join("")}${elsewhere && element("p", `Also at: ${elsewhere}`, "muted")}</article>\n`;
}

function treeRow({ depth, name, summary, badges, duration, place }: TreeRow): string {
  const words = [element("span", name.text, name.tone), element("span", summary, "muted"), ...badges.map(badge)];
  const cells = `<td>${words.join(" ")}</td>${element("td", duration)}${element("td", place)}`;
  return `<tr class="d${Math.min(depth, MAX_INDENT)}">${cells}</tr>\n`;
}

function* asHtml(blocks: Iterable<Block>): Generator<string> {
  for (const block of blocks) {
    switch (block.type) {
      case "title":
        yield `${head(block.text)}${element("h1", block.text)}\n`;
        break;
      case "facts":
        yield `<dl>${block.facts.map(([label, value]) => element("dt", label) + element("dd", value)).join("")}</dl>\n`;
        break;
      case "finding":
        yield card(block.finding);
        break;
      case "tree":
        yield "<table><tr><th>Step</th><th>Duration</th><th>Where</th></tr>\n";
        for (const row of block.rows) yield treeRow(row);
        yield "</table>\n";
        break;
      default:
        yield `${block.type === "heading" ? element("h2", block.text) : element("p", block.text, "muted")}\n`;
    }
  }
  yield "</main></body>\n</html>\n";
}

export const html: Exporter = {
  name: "Bug report as a web page",
  about: "The same in one file, with no script and no network",
  of: "either",
  extension: "html",
  needsFindings: true,
  write: (material) => asHtml(report(material)),
};
