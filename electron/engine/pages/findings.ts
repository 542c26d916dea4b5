import type { EvidencePlace, EvidenceRow, FindingMark, FindingRow } from "../../../shared/findings.ts";
import type { Section } from "../../../shared/model/detail.ts";
import { StepFlag } from "../../../shared/model/step.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { NO_STEP } from "../../../shared/model/tables.ts";
import { type Evidence, SEVERITY_TONES, type Verdict } from "../../../shared/rules/rule.ts";
import type { Finding } from "../findings/diagnosis.ts";
import { stepRefOf } from "./conversations.ts";
import type { Reader } from "./reader.ts";

const MAX_EVIDENCE = 100;

export function verdictOf(source: Reader, { rule, occurrences }: Finding): Verdict {
  const [{ row, step = source.index.events.step[row] }] = occurrences;
  return rule.describe({ source, row, fields: source.fields(row), step: new StepView(source, step), occurrences });
}

export function markOf({ rule: { title, severity } }: Finding): FindingMark {
  return { title, severity };
}

export function evidencePlace(reader: Reader, { row, step = NO_STEP }: Evidence): EvidencePlace {
  const { events, steps } = reader.index;
  if (events.lineOf(row) > 0) return { ...reader.lineOf(row), line: events.lineOf(row) };
  const isItem = step !== NO_STEP && steps.flags[steps.parent[step]] & StepFlag.Assistant;
  return {
    conversation: new StepView(reader, events.step[row]).conversation.name,
    message: events.offsetOf(row),
    item: isItem ? steps.part[step] : null,
  };
}

/** With the links that a window follows. */
export function evidenceRow(reader: Reader, evidence: Evidence): EvidenceRow {
  const { events, steps } = reader.index;
  const step = evidence.step || events.step[evidence.row];
  return {
    ...evidencePlace(reader, evidence),
    ref: reader.refOf(evidence.row),
    step: step === steps.conversation[step] ? null : stepRefOf(reader, step),
  };
}

function evidenceOf({ occurrences }: Finding): Evidence[] {
  const first = occurrences.slice(0, MAX_EVIDENCE);
  if (!first[0].more) return first;
  // A stored call begins and ends in one record.
  return first
    .flatMap((occurrence) => [occurrence, ...(occurrence.more ?? [])])
    .filter(({ row, step }, at, all) => row !== all[at - 1]?.row || step !== all[at - 1].step)
    .slice(0, MAX_EVIDENCE);
}

export function findingRow<Shown>(
  reader: Reader,
  finding: Finding,
  show: (reader: Reader, evidence: Evidence) => Shown,
): FindingRow<Shown> {
  const evidence = evidenceOf(finding)
    .filter(({ row }) => row < reader.index.events.length)
    .map((place) => show(reader, place));
  return {
    rule: finding.rule.id,
    ...markOf(finding),
    ...verdictOf(reader, finding),
    count: finding.occurrences.length,
    evidence,
  };
}

/** For the inspector. */
export function findingSections(reader: Reader, findings: readonly Finding[] = []): Section[] {
  return findings.map((finding) => {
    const { message, next } = verdictOf(reader, finding);
    const tone = SEVERITY_TONES[finding.rule.severity];
    return { title: finding.rule.title, type: "note", text: `${message}\nNext: ${next}`, tone };
  });
}
