import "./field-panel.css";
import { ChevronDown, ChevronRight, Columns3 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCompact, formatCount, plural } from "../../shared/model/units.ts";
import type { FieldStats, ViewSpec } from "../../shared/protocol.ts";
import { BUILT_IN_FIELDS } from "../../shared/query/syntax.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { toggleColumn, useColumns } from "../state/preferences.ts";
import { IconButton } from "../ui/controls.tsx";
import { FilterButtons } from "../ui/filter-buttons.tsx";
import { LogText } from "../ui/words.tsx";

const TOP_VALUES = 8;

interface FieldProps {
  field: FieldStats["fields"][number];
  format: string;
  /** Turns a count within the sample into one for the whole view. */
  shown(count: number): string;
}

function Field({ field: { path, events, distinct, values }, format, shown }: FieldProps): ReactNode {
  const [isOpen, setIsOpen] = useState(path === "level" || path === "kind");
  const isColumn = useColumns(format).includes(path);
  return (
    <li>
      <div className="field-name filterable">
        <button type="button" className="grow" aria-expanded={isOpen} title={path} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? <ChevronDown /> : <ChevronRight />}
          <span className="grow clipped">{path}</span>
          <span className="muted">{shown(events)}</span>
        </button>
        {(!BUILT_IN_FIELDS.includes(path) || path === "target") && (
          <span className="filter-buttons">
            <IconButton
              icon={Columns3}
              label={`Column for ${path}`}
              aria-pressed={isColumn}
              onClick={() => toggleColumn(format, path)}
            />
          </span>
        )}
      </div>
      {isOpen &&
        values.slice(0, TOP_VALUES).map(([value, count]) => (
          <div
            key={value}
            className="field-value filterable"
            title={value}
            style={{ "--share": `${(count / events) * 100}%` } as object}
          >
            <span className="grow clipped mono">
              <LogText text={value || '""'} />
            </span>
            <span className="muted">{shown(count)}</span>
            <FilterButtons path={path} value={value} />
          </div>
        ))}
      {isOpen && distinct > TOP_VALUES && <p className="muted">and {plural(distinct - TOP_VALUES, "other value")}</p>}
      {isOpen && distinct === 0 && <p className="muted">The values are too long to list.</p>}
    </li>
  );
}

export function FieldPanel({
  view,
  format,
  isSearching,
}: {
  view: ViewSpec;
  format: string;
  isSearching: boolean;
}): ReactNode {
  const { value: stats } = useAnswer("fields", isSearching ? null : [view], view.sources);
  const [sought, setSought] = useState("");
  const isSample = stats !== undefined && stats.sampled < stats.total;
  const shown = (count: number): string =>
    isSample ? `~${formatCompact((count * stats.total) / stats.sampled)}` : formatCount(count);
  return (
    <section className="field-panel column" aria-label="Field list">
      <div className="field">
        <input
          aria-label="Find a field"
          placeholder="Find a field"
          value={sought}
          onChange={({ target }) => setSought(target.value)}
        />
      </div>
      <ul>
        {stats?.fields
          .filter(({ path }) => path.toLowerCase().includes(sought.toLowerCase()))
          .map((field) => (
            <Field key={field.path} field={field} format={format} shown={shown} />
          ))}
      </ul>
      {isSample && (
        <p className="muted">Estimated from {plural(stats.sampled, "event")}. Filter by a value for its exact count.</p>
      )}
    </section>
  );
}
