import { type ReactNode, useState } from "react";
import { type EvidenceRow, type FindingRow, placeName } from "../../shared/findings.ts";
import { formatCount } from "../../shared/model/units.ts";
import { CopyForModel } from "../exports/copy-for-model.tsx";
import { sameEvent, selectEvent, selectStep } from "../state/actions.ts";
import { type Selection, useApp } from "../state/store.ts";
import { showInTimeline } from "../state/timeline.ts";
import { Button } from "../ui/controls.tsx";
import { LogText } from "../ui/words.tsx";
import { SeverityIcon } from "./marks.tsx";

const FIRST_PLACES = 8;

function isSelected({ ref, line, step }: EvidenceRow, selection: Selection | null): boolean {
  return sameEvent(ref, selection?.event) && (line !== undefined || !step || step.step === selection?.step?.step);
}

/** A line of a log is its own proof. A stored message holds many steps, so there the step is. */
function select({ ref, line, step }: EvidenceRow): void {
  if (line === undefined && step) selectStep(step, "jump");
  else selectEvent(ref, "jump");
}

export function FindingCard({ finding }: { finding: FindingRow }): ReactNode {
  const { rule, severity, title, count, message, next, evidence } = finding;
  const [showsAll, setShowsAll] = useState(false);
  const selected = useApp(({ selection }) => evidence.find((place) => isSelected(place, selection)));
  const { ref, step } = selected ?? evidence[0] ?? {};
  return (
    <li className="finding" aria-label={title} aria-current={selected !== undefined}>
      <SeverityIcon severity={severity} />
      <h3>
        {title} {count > 1 && <span className="badge muted">{formatCount(count)} times</span>}
      </h3>
      {ref && <CopyForModel subject={{ source: ref.source, rule, evidence: evidence[0] }} />}
      <p>
        <LogText text={message} />
      </p>
      <p className="muted">
        <span className="strong">Next</span> <LogText text={next} />
      </p>
      <div className="actions">
        {evidence.slice(0, showsAll ? undefined : FIRST_PLACES).map((place) => (
          <Button key={JSON.stringify(place)} aria-pressed={place === selected} onClick={() => select(place)}>
            {placeName(place)}
          </Button>
        ))}
        {!showsAll && evidence.length > FIRST_PLACES && (
          <Button onClick={() => setShowsAll(true)}>{evidence.length - FIRST_PLACES} more</Button>
        )}
        <span className="grow" />
        {ref && (
          <Button className="link" onClick={() => showInTimeline(ref)}>
            Show in timeline
          </Button>
        )}
        {step && (
          <Button className="link" onClick={() => selectStep(step, "jump", { tab: "Trace" })}>
            Show in trace
          </Button>
        )}
      </div>
    </li>
  );
}
