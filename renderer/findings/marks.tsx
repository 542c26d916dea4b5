import { CircleX, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { FindingMark } from "../../shared/findings.ts";
import { SEVERITY_NOUNS, SEVERITY_TONES, type Severity } from "../../shared/rules/rule.ts";

const ICONS = { notice: Info, warn: TriangleAlert, error: CircleX };

export function SeverityIcon({ severity }: { severity: Severity }): ReactNode {
  const Icon = ICONS[severity];
  return <Icon className={SEVERITY_TONES[severity]} role="img" aria-label={SEVERITY_NOUNS[severity]} />;
}

/** The colour of a row's edge. Its findings come gravest first, and a notice gives it none. */
export function alertOfMarks([gravest]: FindingMark[]): "bad" | "warn" | undefined {
  return gravest && gravest.severity !== "notice" ? SEVERITY_TONES[gravest.severity] : undefined;
}

export function Marks({ findings }: { findings: FindingMark[] }): ReactNode {
  return findings.map(({ title, severity }) => (
    <span key={title} className={`badge finding-mark ${SEVERITY_TONES[severity]}`}>
      {title}
    </span>
  ));
}

/** For a row that has little room, and already says how its step ended. */
export function CompactMark({ findings }: { findings: FindingMark[] }): ReactNode {
  const titles = findings.map(({ title }) => title).join(" · ");
  return (
    findings.length > 0 && (
      <span className="compact-mark" title={titles}>
        <SeverityIcon severity={findings[0].severity} />
      </span>
    )
  );
}
