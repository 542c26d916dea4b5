import "./query-bar.css";
import { Funnel, FunnelX, History, Star, UnfoldVertical, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { formatCompact, formatCount } from "../../shared/model/units.ts";
import type { SourceStatus, TimelinePage } from "../../shared/protocol.ts";
import { completionsAt } from "../../shared/query/complete.ts";
import { mistakeIn } from "../../shared/query/edit.ts";
import { host } from "../engine/host.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { type Shaping, useApp } from "../state/store.ts";
import { CONTEXT_ROWS, setQuery } from "../state/timeline.ts";
import { runInView, useCommands } from "../state/view-commands.ts";
import { IconButton } from "../ui/controls.tsx";
import { leaveField } from "../ui/long-list.tsx";
import { type Suggestion, useSuggestions } from "../ui/suggestions.tsx";

interface Props {
  source: SourceStatus;
  shaping: Shaping;
  page: TimelinePage | undefined;
  events: number;
}

/** What to offer under the query: earlier queries while it is empty, and else what could complete the term at the caret. */
function useOffers(
  source: SourceStatus,
  text: string,
  caret: number | undefined,
  take: (text: string, caret?: number) => void,
): Suggestion[] {
  const saved = useApp((state) => state.host?.savedQueries) ?? [];
  const recent = useApp((state) => state.host?.recentQueries) ?? [];
  // Asked when the field gets the focus, and not again for every line that a live log gains.
  const vocabulary = useAnswer("vocabulary", caret === undefined ? null : [source.id], []).value;
  if (caret === undefined) return [];
  if (text === "") {
    return [
      ...saved.map(({ name, query }) => ({
        key: `saved ${name}`,
        label: (
          <>
            <Star /> {name}
          </>
        ),
        hint: query,
        take: () => take(query),
      })),
      ...recent.slice(0, 8).map((query) => ({
        key: `recent ${query}`,
        label: (
          <>
            <History /> {query}
          </>
        ),
        take: () => take(query),
      })),
    ];
  }
  const estimate = (count: number): string =>
    vocabulary && vocabulary.sampled < vocabulary.total
      ? `~${formatCompact((count * vocabulary.total) / vocabulary.sampled)}`
      : formatCount(count);
  return completionsAt(text, caret, vocabulary?.fields ?? []).map(({ label, hint, text: completed, caret: after }) => {
    return {
      key: label,
      label,
      hint: typeof hint === "number" ? estimate(hint) : hint,
      take: () => take(completed, after),
    };
  });
}

export function QueryBar({
  source,
  shaping: { query: applied, isFilterOff, hasContext },
  page,
  events,
}: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const underlay = useRef<HTMLDivElement>(null);
  const [typed, setTyped] = useState<{ over: string; text: string; caret?: number }>({ over: applied, text: applied });
  /** Where the caret is while suggestions are wanted. */
  const [caret, setCaret] = useState<number>();
  const savedAs = useApp((state) => state.host?.savedQueries.find(({ query }) => query === applied)?.name);
  const text = typed.over === applied ? typed.text : applied;
  const mistake = mistakeIn(text);

  function type(next: string, movedCaret?: number): void {
    // While the query is faulty, the results of the last sound one stay up.
    const over = mistakeIn(next) ? applied : next;
    setTyped({ over, text: next, caret: movedCaret });
    setCaret(movedCaret);
    if (over === next) setQuery(source.id, next);
  }

  const offers = useOffers(source, text, caret, type);
  const { attributes, handle, list } = useSuggestions(offers, "Suggestions", false);
  useCommands({ query: () => input.current?.select() });
  useLayoutEffect(() => {
    if (typed.caret !== undefined && input.current?.selectionStart !== typed.caret)
      input.current?.setSelectionRange(typed.caret, typed.caret);
  }, [typed]);

  function onKey(event: KeyboardEvent<HTMLInputElement>): void {
    if (handle(event)) return;
    if (event.key === "Tab" && !event.shiftKey && text !== "" && offers.length > 0) {
      event.preventDefault();
      offers[0].take();
    } else if (event.key === "ArrowDown") setCaret(event.currentTarget.selectionStart ?? 0);
    else if (event.key === "Escape" && offers.length > 0) setCaret(undefined);
    else if (event.key === "Escape" || (event.key === "Enter" && !mistake)) {
      setCaret(undefined);
      remember();
      leaveField();
    } else if (/^(?:ArrowLeft|ArrowRight|Home|End)$/.test(event.key)) setCaret(undefined);
  }

  function remember(): void {
    if (applied.trim() !== "" && applied.trim() !== useApp.getState().host?.recentQueries[0])
      void host.rememberQuery(applied.trim());
  }

  return (
    <div className={mistake ? "field grow query faulty" : "field grow query"}>
      <IconButton
        icon={isFilterOff ? FunnelX : Funnel}
        label="Filter off"
        aria-pressed={isFilterOff}
        disabled={applied === ""}
        onClick={() => runInView("toggleFilter")}
      />
      <div className="grow query-text mono">
        {mistake && (
          <div ref={underlay} aria-hidden style={{ translate: `${-(input.current?.scrollLeft ?? 0)}px` }}>
            {text.slice(0, mistake.span.start)}
            <u>{text.slice(mistake.span.start, mistake.span.end)}</u>
          </div>
        )}
        <input
          {...attributes}
          ref={input}
          className={isFilterOff ? "off" : undefined}
          aria-label="Query"
          aria-invalid={mistake !== undefined}
          aria-describedby={mistake && "query-mistake"}
          placeholder="Filter: words, level:error, tool:bash duration>2s"
          value={text}
          onChange={({ target }) => type(target.value, target.selectionStart ?? 0)}
          onFocus={() => setCaret(text === "" ? 0 : undefined)}
          onBlur={() => {
            setCaret(undefined);
            remember();
          }}
          onScroll={({ currentTarget }) =>
            underlay.current?.style.setProperty("translate", `${-currentTarget.scrollLeft}px`)
          }
          onKeyDown={onKey}
        />
      </div>
      {page && (page.matched < events || page.progress < 1) && (
        <output aria-label="Matching events">
          {formatCount(page.matched)}
          {page.progress < 1 ? `… ${Math.floor(page.progress * 100)}%` : ` of ${formatCount(events)}`}
        </output>
      )}
      {text !== "" && (
        <>
          <IconButton
            icon={UnfoldVertical}
            label={`${CONTEXT_ROWS} rows of context`}
            aria-pressed={hasContext}
            onClick={() => runInView("toggleContext")}
          />
          <IconButton
            icon={Star}
            label={savedAs === undefined ? "Save the query" : `Forget the query ${savedAs}`}
            aria-pressed={savedAs !== undefined}
            onClick={() => (savedAs === undefined ? runInView("saveQuery") : host.saveQuery(savedAs, null))}
          />
          <IconButton icon={X} label="Clear the query" onClick={() => type("")} />
        </>
      )}
      {(mistake || list) && (
        <div className="query-popup">
          {mistake && (
            <p id="query-mistake" role="alert" className={list ? "muted" : "bad"}>
              {mistake.message}
            </p>
          )}
          {list}
        </div>
      )}
    </div>
  );
}
