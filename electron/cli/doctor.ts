import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { EvidencePlace, FindingRow } from "../../shared/findings.ts";
import { jsonLine, safe } from "../../shared/model/inert.ts";
import { dotted } from "../../shared/model/phrase.ts";
import { formatCount, plural } from "../../shared/model/units.ts";
import { SEVERITIES, SEVERITY_NOUNS, SEVERITY_TONES, type Severity } from "../../shared/rules/rule.ts";
import { evidencePlace, findingRow } from "../engine/pages/findings.ts";
import { rulesCaveat } from "./answers.ts";
import { type CommonOptions, openWhole } from "./open.ts";
import { withProgress } from "./progress.ts";
import { printLines, tell, toned } from "./terminal.ts";

const CHECK_TRIPPED = 1;
const SHOWN_PLACES = 8;

interface Report {
  source: string;
  /** What the names of its other files count from. */
  folder: string;
  findings: FindingRow<EvidencePlace>[];
}

async function examine(path: string, options: CommonOptions): Promise<Report> {
  const { session, source, reader, engine } = await openWhole(path, options);
  const { findings = [] } =
    (await withProgress("Looking for faults", session.findings.diagnose(source.request.id))) ?? {};
  const opened = reader();
  const caveat = rulesCaveat(opened);
  if (caveat) tell(`${path} ${caveat}`);
  const rows = findings.map((finding) => findingRow(opened, finding, evidencePlace));
  await engine.close(source.request.id);
  const folder = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : dirname(path);
  return { source: path === "-" ? path : (source.status.path ?? path), folder, findings: rows };
}

function asJson({ source, folder, findings }: Report): object[] {
  return findings.map(({ rule, severity, title, message, next, count, evidence }) => ({
    rule,
    severity,
    title,
    message,
    next,
    count,
    evidence: evidence.map((place) =>
      place.line === undefined
        ? { source, ...place }
        : { source: place.file === null ? source : join(folder, place.file), line: place.line },
    ),
  }));
}

function placeOf(place: EvidencePlace): string {
  if (place.line !== undefined) return place.file === null ? `line ${place.line}` : `${place.file}:${place.line}`;
  const { conversation, message, item } = place;
  return `${conversation.slice(0, 8)} message ${message}${item === null ? "" : ` item ${item}`}`;
}

function* asText({ source, findings }: Report): Generator<string> {
  for (const { severity, title, rule, count, message, next, evidence } of findings) {
    const distinct = [...new Set(evidence.map(placeOf))];
    const places = distinct.slice(0, SHOWN_PLACES).join(", ").replaceAll(", line", ",");
    const times = count > 1 ? ` ×${formatCount(count)}` : "";
    yield `${toned(severity.padEnd(6), SEVERITY_TONES[severity])}  ${toned(title + times, "strong")} ${toned(rule, "muted")}`;
    yield `        ${safe(message)}`;
    yield `        ${toned(`At ${places}${distinct.length > SHOWN_PLACES ? ", …" : ""}`, "muted")}`;
    yield `        Next: ${safe(next)}`;
    yield "";
  }
  const counts = SEVERITIES.toReversed().map((wanted) => {
    const { length } = findings.filter(({ severity }) => severity === wanted);
    return length > 0 && plural(length, SEVERITY_NOUNS[wanted]);
  });
  yield safe(`${source}: ${dotted(...counts) || "nothing found"}`);
}

export async function doctor(paths: string[], options: CommonOptions & { failOn?: Severity }): Promise<void> {
  const reports: Report[] = [];
  for (const path of paths) reports.push(await examine(path, options));
  const threshold = options.failOn ? SEVERITIES.indexOf(options.failOn) : SEVERITIES.length;
  if (reports.some(({ findings }) => findings.some(({ severity }) => SEVERITIES.indexOf(severity) >= threshold)))
    process.exitCode = CHECK_TRIPPED;
  await printLines(
    options.json ? [jsonLine(reports.flatMap(asJson))] : reports.flatMap((report) => [...asText(report)]),
  );
}
