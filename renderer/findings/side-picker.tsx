import type { ReactNode } from "react";
import type { Side } from "../../shared/findings.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { useApp } from "../state/store.ts";

const MAX_OFFERED = 500;
const MAX_TITLE_LENGTH = 60;

export function SidePicker({
  label,
  side,
  onPick,
}: {
  label: string;
  side: Side;
  onPick(side: Side): void;
}): ReactNode {
  const { source } = side;
  const sources = useApp((state) => state.sources);
  const conversations = useAnswer("conversations", [source, 0, MAX_OFFERED], [source]).value?.items ?? [];
  return (
    <div className="side-picker">
      <span className="muted">{label}</span>
      <select
        className="button"
        aria-label={`${label}: source`}
        value={source}
        onChange={({ target }) => onPick({ source: Number(target.value) })}
      >
        {sources.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <select
        className="button"
        aria-label={`${label}: conversation`}
        value={"conversation" in side ? side.conversation : ""}
        onChange={({ target: { value } }) =>
          onPick(value === "" ? { source } : { source, conversation: Number(value) })
        }
      >
        <option value="">All of it</option>
        {conversations.map(({ ref, title }) => (
          <option key={ref.conversation} value={ref.conversation}>
            {title.slice(0, MAX_TITLE_LENGTH)}
          </option>
        ))}
      </select>
    </div>
  );
}
