import { CircleCheck } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { plural } from "../../shared/model/units.ts";
import type { SourceStatus } from "../../shared/protocol.ts";
import { SEVERITIES, SEVERITY_NOUNS, type Severity } from "../../shared/rules/rule.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { Button } from "../ui/controls.tsx";
import { Empty, Loading } from "../ui/empty.tsx";
import { Failure } from "../ui/guard.tsx";
import { FindingCard } from "./finding-card.tsx";
import { SeverityIcon } from "./marks.tsx";

const PAGE_SIZE = 50;

export function FindingList({ source, children }: { source: SourceStatus; children: ReactNode }): ReactNode {
  const [only, setOnly] = useState<Severity>();
  const [count, setCount] = useState(PAGE_SIZE);
  const { value, error } = useAnswer("findings", [source.id, only ? [only] : [...SEVERITIES], count], [source.id]);
  // A database that changes is checked anew, and its old findings stay up meanwhile.
  const lastReady = useRef(value);
  if (value?.isReady || value?.error || source.format?.storage !== "database") lastReady.current = value;
  const page = lastReady.current;
  const failure = error ?? page?.error;

  function content(): ReactNode {
    if (failure) return <Failure message={failure} />;
    if (!page?.isReady) return <Loading>Checking…</Loading>;
    if (page.total === 0) {
      return (
        <Empty icon={CircleCheck} title={only ? `No ${SEVERITY_NOUNS[only]}s` : "Nothing found"}>
          {source.format?.nouns
            ? "The rules run again as the source grows. They can only judge what the app logged."
            : `This source is read as ${source.format?.name}, which has no turns or tool calls, so few rules apply.`}
        </Empty>
      );
    }
    return (
      <div className="findings-scroller">
        <ul aria-label="Findings">
          {page.items.map((finding) => (
            <FindingCard key={`${finding.rule} ${JSON.stringify(finding.evidence[0])}`} finding={finding} />
          ))}
        </ul>
        {page.total > count && <Button onClick={() => setCount(count + PAGE_SIZE)}>Show more</Button>}
      </div>
    );
  }

  return (
    <>
      <div className="toolbar">
        {children}
        <span className="grow" />
        {page?.isReady &&
          SEVERITIES.toReversed().map((severity) => (
            <Button
              key={severity}
              aria-pressed={only === severity}
              aria-label={plural(page.counts[severity], SEVERITY_NOUNS[severity])}
              onClick={() => setOnly(only === severity ? undefined : severity)}
            >
              <SeverityIcon severity={severity} /> {plural(page.counts[severity], SEVERITY_NOUNS[severity])}
            </Button>
          ))}
      </div>
      {content()}
    </>
  );
}
