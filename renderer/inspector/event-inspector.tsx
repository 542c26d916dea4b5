import { FileX } from "lucide-react";
import type { ReactNode } from "react";
import type { Section } from "../../shared/model/detail.ts";
import { printJson } from "../../shared/model/json.ts";
import { dotted, measure } from "../../shared/model/phrase.ts";
import { formatBytes, formatDuration, formatLine } from "../../shared/model/units.ts";
import type { EventDetail, EventRef } from "../../shared/protocol.ts";
import { engine } from "../engine/connection.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { selectStep } from "../state/actions.ts";
import { toggleBookmark } from "../state/bookmarks.ts";
import { useApp, usePreference } from "../state/store.ts";
import { alertOf } from "../timeline/timeline-row.tsx";
import { Button } from "../ui/controls.tsx";
import { Empty } from "../ui/empty.tsx";
import { Failure } from "../ui/guard.tsx";
import { fullTime } from "../ui/time.ts";
import { LogText, PhraseText } from "../ui/words.tsx";
import { FieldList } from "./field-list.tsx";
import { Panel, Sections } from "./sections.tsx";

function rawSection({ raw, bytes }: EventDetail): Section {
  return { title: "Raw", remark: formatBytes(bytes), type: "text", text: raw, style: "terminal" };
}

export function EventInspector({ event }: { event: EventRef }): ReactNode {
  const zone = usePreference("times");
  const { value: detail, error } = useAnswer("event", [event], [event.source]);
  const format = useApp(({ sources }) => sources.find(({ id }) => id === event.source)?.format);
  if (error !== null) return <Failure message={error} />;
  if (detail === undefined) return null;
  if (detail === null)
    return (
      <Empty icon={FileX} title="This event is gone">
        Its source was cleared, rewritten or closed.
      </Empty>
    );

  const { row, step, sections, fields } = detail;
  const whole = async (): Promise<EventDetail> => (detail.isClipped && (await engine().event(row.ref, true))) || detail;
  const place = row.line === null ? `message ${row.ref.offset}` : formatLine({ ...row, line: row.line });
  return (
    <article key={`${row.ref.source} ${row.ref.generation} ${row.ref.offset}`}>
      <h2>
        {row.kind}
        {row.level && <span className={`badge ${alertOf(row) ?? "muted"}`}>{row.level}</span>}
      </h2>
      <p className="muted">
        {dotted(place, row.time !== null && fullTime(row.time, zone), measure(row.durationMs, formatDuration))}
      </p>
      {sections.length === 0 && (
        <p className="lead mono">
          <PhraseText words={row.summary} />
        </p>
      )}
      <div className="actions">
        {step && (
          <Button onClick={() => selectStep(step, "jump", { source: step.source, tab: "Trace" })}>Show in trace</Button>
        )}
        <Button onClick={toggleBookmark}>Bookmark</Button>
        <span className="grow clipped muted">
          <LogText text={detail.conversationTitle ?? ""} />
        </span>
        {detail.isOwnerInferred && (
          <span className="badge muted" title="The log does not say whose line this is">
            inferred
          </span>
        )}
      </div>
      <Sections sections={sections} whole={async () => (await whole()).sections} />
      {!row.isUnparsed && format && (
        <Panel title="Fields" text={async () => printJson((await whole()).fields, 2)}>
          <FieldList fields={fields} format={format} />
        </Panel>
      )}
      <Sections sections={[rawSection(detail)]} whole={async () => [rawSection(await whole())]} />
    </article>
  );
}
