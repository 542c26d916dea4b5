import "./exports.css";
import { Eye, EyeOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import type { ExportId, ExportRequest } from "../../shared/exports.ts";
import { dotted } from "../../shared/model/phrase.ts";
import { plural } from "../../shared/model/units.ts";
import type { SourceStatus, ViewSpec } from "../../shared/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { useColumns } from "../state/preferences.ts";
import { shapingOf, tabOf, useApp } from "../state/store.ts";
import { mergedWith, viewOf } from "../state/timeline.ts";
import { useConversation } from "../state/use-conversation.ts";
import { Button } from "../ui/controls.tsx";
import { runExport } from "./exporting.ts";

function focusIfChosen(input: HTMLInputElement | null): void {
  if (input?.checked) input.focus();
}

function Rows({ view, columns }: { view: ViewSpec; columns: string[] }): ReactNode {
  const page = useAnswer("timeline", [view, 0, 0], view.sources).value;
  return dotted(
    `The timeline’s ${page?.progress === 1 ? plural(page.total, "row") : "rows"}`,
    view.sources.length > 1 && plural(view.sources.length, "source"),
    view.query,
    columns.length > 0 && `with ${columns.join(", ")}`,
  );
}

export function ExportForm({ source, onClose }: { source: SourceStatus; onClose(): void }): ReactNode {
  const merged = useApp(useShallow((state) => mergedWith(state, source.id)));
  const shaping = useApp((state) => shapingOf(state, source.id));
  const tab = useApp((state) => tabOf(state, source));
  const areRevealed = useApp((state) => state.areSecretsRevealed);
  const columns = useColumns(source.format?.id ?? "");
  const conversation = useConversation(source.id) ?? undefined;
  const title = useAnswer("stepRows", conversation ? [conversation, [0]] : null, [source.id]).value?.[0]?.name;
  const offered = useAnswer("exportChoices", [source.id], [source.id]).value ?? [];
  const [as, setAs] = useState<ExportId>(tab === "Timeline" ? "jsonl" : "markdown");
  const [isWhole, setIsWhole] = useState(tab !== "Trace" && tab !== "Messages");
  const choices = offered.filter(({ of }) => conversation || of !== "conversation");
  const of = choices.find(({ id }) => id === as)?.of;
  const isOfOne = of === "conversation" || (of === "either" && !isWhole && conversation !== undefined);
  const view = viewOf(merged, shaping);
  const request: ExportRequest =
    of === "view"
      ? { as, view, columns }
      : { as, view: { sources: [source.id], query: "" }, conversation: isOfOne ? conversation : undefined };

  return (
    <form
      className="export"
      onSubmit={(event) => {
        event.preventDefault();
        onClose();
        void runExport(request);
      }}
    >
      <h2>Export</h2>
      <div role="radiogroup" aria-label="Export as">
        {choices.map(({ id, name, about }) => (
          <label key={id}>
            <input type="radio" name="as" ref={focusIfChosen} checked={id === as} onChange={() => setAs(id)} />
            <span className="strong">{name}</span>
            <span className="muted">{about}</span>
          </label>
        ))}
      </div>
      <div className="export-subject">
        {of === "view" ? (
          <span className="clipped">
            <Rows view={view} columns={columns} />
          </span>
        ) : (
          <select
            className="button clipped"
            aria-label="What to export"
            value={isOfOne ? "one" : "whole"}
            onChange={({ target }) => setIsWhole(target.value === "whole")}
          >
            {of !== "conversation" && <option value="whole">All of {source.name}</option>}
            {conversation && (
              <option value="one">
                This {source.format?.nouns?.conversation}: {title?.slice(0, 60)}
              </option>
            )}
          </select>
        )}
      </div>
      <div className="actions">
        <span className={areRevealed ? "export-secrets grow warn" : "export-secrets grow muted"}>
          {areRevealed ? <Eye /> : <EyeOff />}
          {areRevealed ? "Secrets are shown, so the file will hold them" : "Secrets are masked"}
        </span>
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" className="button primary" disabled={of === undefined}>
          Export…
        </Button>
      </div>
    </form>
  );
}
