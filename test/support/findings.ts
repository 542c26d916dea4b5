import { evidenceRow, findingRow } from "../../electron/engine/pages/findings.ts";
import { fileWith, open } from "./engine.ts";

export async function findingsOf({ session, id, reader }: Awaited<ReturnType<typeof open>>) {
  const { findings } = await session.findings.diagnose(id);
  return findings
    .map((finding) => findingRow(reader(), finding, evidenceRow))
    .map((finding) => ({ ...finding, lines: finding.evidence.map(({ line }) => line) }));
}

export const findingsAt = async (path: string) => findingsOf(await open(path));
export const findingsIn = (text: string) => findingsAt(fileWith(text));

type Findings = Awaited<ReturnType<typeof findingsOf>>;

export const alarms = (findings: Findings) => findings.filter(({ severity }) => severity !== "notice");

/** The lines of each rule's evidence. */
export function linesByRule(findings: Findings) {
  const byRule = Map.groupBy(findings, ({ rule }) => rule);
  return Object.fromEntries(
    [...byRule].map(([rule, own]) => [rule, own.flatMap(({ lines }) => lines).sort((a, b) => a - b)]),
  );
}
