import { FileSearch } from "lucide-react";
import type { ReactNode } from "react";
import { describeCost } from "../../shared/model/cost.ts";
import { factsSection } from "../../shared/model/detail.ts";
import { dotted, measure, sentence } from "../../shared/model/phrase.ts";
import { formatCount, formatDuration, formatLine } from "../../shared/model/units.ts";
import type { StepRef } from "../../shared/protocol.ts";
import { engine } from "../engine/connection.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { toast } from "../state/actions.ts";
import { usePreference } from "../state/store.ts";
import { showInTimeline } from "../state/timeline.ts";
import { Button } from "../ui/controls.tsx";
import { Failure } from "../ui/guard.tsx";
import { fullTime } from "../ui/time.ts";
import { Badges, LogText } from "../ui/words.tsx";
import { Sections } from "./sections.tsx";

export function StepInspector({ step }: { step: StepRef }): ReactNode {
  const zone = usePreference("times");
  const { value: detail, args, error } = useAnswer("step", [step], [step.source]);
  if (error !== null) return <Failure message={error} />;
  if (!detail || !args) return null;

  const [shown] = args;
  const { row, path, start, usage, events, linkedFile } = detail;
  // One line of a file may hold many records.
  const [began, ended] = events;
  const places =
    ended && ended.line !== null && ended.line === began.line && ended.file === began.file ? [began] : events;
  const used = factsSection("Usage", {
    Input: measure(usage.input, formatCount),
    "Cache read": measure(usage.cacheRead, formatCount),
    "Cache write": measure(usage.cacheWrite, formatCount),
    Output: measure(usage.output, formatCount),
    "Cache hit, median": measure(usage.cacheHitRate, (rate) => `${rate}%`),
    Cost: describeCost(usage),
  }).map((section) => ({ ...section, remark: detail.usageRemark ?? undefined }));

  async function openLinked(): Promise<void> {
    if (!(await engine().openLinkedFile(shown)))
      toast(`${linkedFile} is not on this machine. Put it beside the source and try again.`);
  }

  return (
    <article key={`${shown.source} ${shown.conversation} ${shown.step}`}>
      <h2>
        <span className="title" title={row.name}>
          <LogText text={row.name} />
        </span>
        <Badges badges={row.status === "ok" && row.badges.length === 0 ? [{ text: "ok", tone: "good" }] : row.badges} />
      </h2>
      <p className="muted">{dotted(path.join(" › "), measure(row.durationMs, formatDuration))}</p>
      {start !== null && <p className="muted">{fullTime(start, zone)}</p>}
      <div className="actions">
        {linkedFile && (
          <Button className="button primary" title={linkedFile} onClick={openLinked}>
            <FileSearch /> Open dump
          </Button>
        )}
        {places.map(({ ref, line, file, kind }) => (
          <Button
            key={`${ref.generation} ${ref.offset}`}
            title={`Show this ${kind} in the timeline`}
            onClick={() => showInTimeline(ref)}
          >
            <span className="clipped">
              {line === null ? `Raw message ${ref.offset}` : sentence(formatLine({ line, file }))}
            </span>
          </Button>
        ))}
      </div>
      <Sections
        sections={[...detail.sections, ...used]}
        whole={async () => [...((detail.isClipped && (await engine().step(shown, true))) || detail).sections, ...used]}
      />
    </article>
  );
}
