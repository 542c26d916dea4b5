import { CornerDownRight } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef } from "react";
import { dotted, sentence } from "../../shared/model/phrase.ts";
import { formatCount, plural } from "../../shared/model/units.ts";
import type { ConversationRow, FormatInfo, SourceId } from "../../shared/protocol.ts";
import { withTerm } from "../../shared/query/edit.ts";
import { engine } from "../engine/connection.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { sameConversation, showConversation } from "../state/actions.ts";
import { activeSource, shapingOf, tabOf, useApp, usePreference } from "../state/store.ts";
import { refineQuery } from "../state/timeline.ts";
import { useConversation } from "../state/use-conversation.ts";
import { rowAfterKey } from "../ui/list-keys.ts";
import { type ListHandle, LongList } from "../ui/long-list.tsx";
import { shortTime } from "../ui/time.ts";
import { usePageRange } from "../ui/use-page-range.ts";
import { LogText } from "../ui/words.tsx";

const ROW_HEIGHT = 48;

interface Props {
  source: SourceId;
  nouns: NonNullable<FormatInfo["nouns"]>;
}

export function Conversations({ source, nouns }: Props): ReactNode {
  const list = useRef<ListHandle>(null);
  const range = usePageRange(15);
  const { value: page } = useAnswer("conversations", [source, range.start, range.count], [source]);
  const current = useConversation(source);
  const isInTimeline = useApp((state) => tabOf(state, activeSource(state)) === "Timeline");
  const isChosen = useApp(({ conversations }) => conversations[source] !== undefined);
  const zone = usePreference("times");
  if (!page || page.total === 0) return null;
  const isCurrent = ({ ref }: ConversationRow): boolean =>
    (isChosen || !isInTimeline) && sameConversation(ref, current);
  const currentAt = page.items.findIndex(isCurrent);

  function choose({ ref, id }: ConversationRow): void {
    // The timeline shows a conversation by filtering for it.
    if (isInTimeline) refineQuery(source, withTerm(shapingOf(useApp.getState(), source).query, nouns.conversation, id));
    showConversation(ref, undefined, isInTimeline ? "walk" : "click");
  }

  async function walk(event: KeyboardEvent): Promise<void> {
    const next = rowAfterKey(event, currentAt < 0 ? undefined : (page?.start ?? 0) + currentAt, page?.total ?? 0, 10);
    if (next === undefined) return;
    list.current?.reveal(next, "nearest");
    const { items } = await engine().conversations(source, next, 1);
    if (items[0]) choose(items[0]);
  }

  return (
    <>
      <h2 className="heading">
        {nouns.conversation}s{" "}
        <span>
          {formatCount(page.total)}
          {page.remark && "+"}
        </span>
      </h2>
      {page.remark && <p className="side-remark muted">{sentence(page.remark)}.</p>}
      <LongList
        ref={list}
        role="listbox"
        aria-label="Conversations"
        aria-activedescendant={currentAt < 0 ? undefined : "current-conversation"}
        tabIndex={0}
        className="conversations"
        count={page.total}
        rowHeight={ROW_HEIGHT}
        onSight={range.show}
        onKeyDown={walk}
      >
        {(index) => {
          const row = page.items[index - page.start];
          if (!row) return null;
          return (
            <div
              role="option"
              id={isCurrent(row) ? "current-conversation" : undefined}
              aria-selected={isCurrent(row)}
              aria-posinset={index + 1}
              aria-setsize={page.total}
              className="side-item"
              title={row.id ?? undefined}
              onClick={() => choose(row)}
            >
              <span className="clipped">
                {row.isSubagent && <CornerDownRight className="muted" aria-label="Sub-agent" />}{" "}
                <LogText text={row.title} />
              </span>
              {(row.isDamaged || row.failures > 0) && (
                <span className="badge bad" title={row.isDamaged ? undefined : plural(row.failures, "failure")}>
                  {row.isDamaged ? "damaged" : formatCount(row.failures)}
                </span>
              )}
              <small className="clipped">
                {dotted(
                  row.time !== null && shortTime(row.time, zone),
                  nouns.turn !== undefined && plural(row.userTurns, nouns.turn),
                  row.toolCalls > 0 && plural(row.toolCalls, "tool"),
                )}
              </small>
            </div>
          );
        }}
      </LongList>
    </>
  );
}
