import { ChevronDown, ChevronUp, Search } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "../../shared/model/units.ts";
import { IconButton } from "./controls.tsx";

const FIND_FIELD_ID = "find";

export function focusFindField(): void {
  (document.getElementById(FIND_FIELD_ID) as HTMLInputElement | null)?.select();
}

interface FindFieldProps {
  label: string;
  text: string;
  /** Undefined while it is not known. `current` counts from 0, and is undefined when no match is selected. */
  count: number | undefined;
  current: number | undefined;
  isSearching?: boolean;
  onType(text: string): void;
  onMove(direction: 1 | -1): void;
  onLeave(): void;
}

export function FindField({
  label,
  text,
  count,
  current,
  isSearching,
  onType,
  onMove,
  onLeave,
}: FindFieldProps): ReactNode {
  const tally =
    count === undefined
      ? "…"
      : `${current === undefined ? "" : `${formatCount(current + 1)} of `}${formatCount(count)}${isSearching ? "…" : ""}`;
  return (
    <div className="field grow">
      <Search />
      <input
        id={FIND_FIELD_ID}
        type="text"
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={({ target }) => onType(target.value)}
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Enter") onMove(shiftKey ? -1 : 1);
          else if (key === "Escape") onLeave();
        }}
      />
      {text !== "" && (
        <>
          <output aria-label="Matches">{tally}</output>
          <IconButton icon={ChevronUp} label="Previous match" disabled={!count} onClick={() => onMove(-1)} />
          <IconButton icon={ChevronDown} label="Next match" disabled={!count} onClick={() => onMove(1)} />
        </>
      )}
    </div>
  );
}
