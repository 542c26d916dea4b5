import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { formatCount } from "../../shared/model/units.ts";
import type { ViewSpec } from "../../shared/protocol.ts";
import { findQuery } from "../../shared/query/edit.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { useCommands } from "../state/view-commands.ts";
import { IconButton } from "../ui/controls.tsx";
import { FindField, focusFindField } from "../ui/find-field.tsx";
import { mainList } from "../ui/long-list.tsx";
import { patternFor } from "../ui/words.tsx";

interface Finding {
  bar: ReactNode;
  /** For the scrollbar. */
  marks: ReactNode;
  highlight: RegExp | undefined;
}

/** Find moves among the rows; it never hides any. */
export function useFind(
  view: ViewSpec,
  position: number | undefined,
  moveToMatch: (query: string, direction: 1 | -1, none: string) => void,
): Finding {
  const [text, setText] = useState("");
  /** How often it has been asked for since it was last closed. */
  const [calls, setCalls] = useState(0);
  const query = calls > 0 && text !== "" ? findQuery(text) : undefined;
  const answer = useAnswer("find", query === undefined ? null : [view, query, position ?? null], view.sources);
  const found = answer.args?.[1] === query ? answer.value : undefined;
  const move = (direction: 1 | -1): void =>
    query === undefined ? setCalls(calls + 1) : moveToMatch(query, direction, "No match");
  useCommands({ find: () => setCalls(calls + 1), findNext: () => move(1), findPrevious: () => move(-1) });
  useEffect(() => {
    if (calls > 0) focusFindField();
  }, [calls]);

  function close(): void {
    setCalls(0);
    mainList()?.focus();
  }

  const bar = calls > 0 && (
    <div className="toolbar find-bar">
      <FindField
        label="Find"
        text={text}
        count={found?.count}
        current={found?.current ?? undefined}
        isSearching={found && found.progress < 1}
        onType={setText}
        onMove={move}
        onLeave={close}
      />
      {found?.error && (
        <span className="bad clipped" role="alert">
          {found.error}
        </span>
      )}
      {found && found.hidden > 0 && <span className="muted">{formatCount(found.hidden)} more not in this view</span>}
      <IconButton icon={X} label="Close find" onClick={close} />
    </div>
  );
  const marks = found?.marks.map((share) => (
    <i key={share} className="scrollbar-mark" style={{ top: `${share * 100}%` }} />
  ));
  // A regex is never run here: only the engine can stop one that takes too long.
  return { bar, marks, highlight: query?.startsWith('"') ? patternFor(text) : undefined };
}
