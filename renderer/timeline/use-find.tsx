import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { formatCount } from "../../shared/model/units.ts";
import type { SourceId, TimelineRow, ViewSpec } from "../../shared/protocol.ts";
import { findQuery, mistakeIn } from "../../shared/query/edit.ts";
import { HIDDEN } from "../../shared/secrets/mask.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { useCommands } from "../state/view-commands.ts";
import { IconButton } from "../ui/controls.tsx";
import { FindField, focusFindField } from "../ui/find-field.tsx";
import { leaveField } from "../ui/long-list.tsx";
import type { Highlight } from "../ui/words.tsx";
import { patternFor } from "../ui/words.tsx";

interface Finding {
  bar: ReactNode;
  /** For the scrollbar. */
  marks: ReactNode;
  highlight: Highlight | undefined;
}

/** What was being sought in each source. It outlives a change of view. */
const searches = new Map<SourceId, { text: string; isOpen: boolean }>();

/** A regex is never run here: only the engine can stop one that takes too long. */
function useRegexHighlight(regex: string | undefined, rows: TimelineRow[] = []): Highlight | undefined {
  const textsOf = ({ summary, cells }: TimelineRow): string[] =>
    [...summary.map(({ text }) => text), ...cells].flatMap((text) => text.split(HIDDEN));
  const { value, args } = useAnswer("matchesIn", regex ? [regex, [...new Set(rows.flatMap(textsOf))]] : null, []);
  return value && args && args[0] === regex ? (text) => value[args[1].indexOf(text)] ?? [] : undefined;
}

/** Find moves among the rows; it never hides any. */
export function useFind(
  source: SourceId,
  view: ViewSpec,
  rows: TimelineRow[] | undefined,
  position: number | undefined,
  moveToMatch: (query: string, direction: 1 | -1, none: string) => void,
): Finding {
  const [text, setText] = useState(searches.get(source)?.text ?? "");
  const [isOpen, setIsOpen] = useState(searches.get(source)?.isOpen ?? false);
  /** How often the field has been asked for. */
  const [calls, setCalls] = useState(0);
  const mistake = mistakeIn(findQuery(text));
  const sound = text === "" || mistake ? undefined : findQuery(text);
  const query = isOpen ? sound : undefined;
  const answer = useAnswer("find", query === undefined ? null : [view, query, position ?? null], view.sources);
  const found = answer.args?.[1] === query ? answer.value : undefined;
  const error = mistake?.message ?? found?.error;
  const isRegex = query?.startsWith("/");
  // A pattern that the search has not yet got through may be one that never ends.
  const regexHighlight = useRegexHighlight(isRegex && found?.count && !error ? query : undefined, rows);
  const move = (direction: 1 | -1): void => (sound === undefined ? open() : moveToMatch(sound, direction, "No match"));
  useCommands({ find: open, findNext: () => move(1), findPrevious: () => move(-1) });
  useEffect(() => {
    if (calls > 0) focusFindField();
  }, [calls]);
  useEffect(() => void searches.set(source, { text, isOpen }), [source, text, isOpen]);

  function open(): void {
    setIsOpen(true);
    setCalls(calls + 1);
  }

  function close(): void {
    setIsOpen(false);
    leaveField();
  }

  const bar = isOpen && (
    <div className="toolbar find-bar">
      <FindField
        label="Find"
        text={text}
        count={mistake ? 0 : found?.count}
        current={found?.current ?? undefined}
        isSearching={found && found.progress < 1}
        onType={setText}
        onMove={move}
        onLeave={close}
      />
      {error && (
        <span className="bad clipped" role="alert">
          {error}
        </span>
      )}
      {found && found.hidden > 0 && <span className="muted">{formatCount(found.hidden)} more not in this view</span>}
      <IconButton icon={X} label="Close find" onClick={close} />
    </div>
  );
  const marks = found?.marks.map((share) => (
    <i key={share} className="scrollbar-mark" style={{ top: `${share * 100}%` }} />
  ));
  return { bar, marks, highlight: isRegex ? regexHighlight : patternFor(query === undefined ? "" : text) };
}
