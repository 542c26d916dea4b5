import { MessagesSquare } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { describeCost } from "../../shared/model/cost.ts";
import { measure } from "../../shared/model/phrase.ts";
import { formatBytes, formatDuration, plural } from "../../shared/model/units.ts";
import type { ConversationRef, MessageRow } from "../../shared/protocol.ts";
import { engine } from "../engine/connection.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { sameConversation, selectStep } from "../state/actions.ts";
import { useApp, usePreference } from "../state/store.ts";
import { Empty, Loading } from "../ui/empty.tsx";
import { Failure } from "../ui/guard.tsx";
import { rowAfterKey } from "../ui/list-keys.ts";
import { type ListHandle, LongList } from "../ui/long-list.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { clock, fullTime } from "../ui/time.ts";
import { describeTokens } from "../ui/usage.ts";
import { usePageRange } from "../ui/use-page-range.ts";

const MIN_MESSAGE_HEIGHT = 64;
/** The inspector has the rest. */
const MAX_SHOWN_LENGTH = 4000;

function figuresOf(message: MessageRow): string[] {
  return [
    message.bytes ? formatBytes(message.bytes) : "",
    message.traceItems > 0 ? plural(message.traceItems, "trace item") : "",
    measure(message.durationMs, formatDuration),
    describeTokens(message),
    measure(message.cacheHitRate, (rate) => `${rate}% cache hit`),
    describeCost(message),
  ].filter(Boolean);
}

function Message({ message, showsFigures }: { message: MessageRow; showsFigures: boolean }): ReactNode {
  const zone = usePreference("times");
  const { role, time, status, text, remark } = message;
  return (
    <>
      <header>
        <span className="role">{role}</span>
        {time !== null && (
          <span className="muted mono" title={fullTime(time, zone)}>
            {clock(time, zone).slice(0, 8)}
          </span>
        )}
        {status !== "ok" && status !== "unknown" && (
          <span className={status === "failed" ? "badge bad" : "badge warn"}>
            {role === "user" ? "no answer" : status}
          </span>
        )}
        {showsFigures && (
          <span className="figures">
            {figuresOf(message).map((figure) => (
              <span key={figure}>{figure}</span>
            ))}
          </span>
        )}
      </header>
      {text && <Markdown text={text.slice(0, MAX_SHOWN_LENGTH)} />}
      {text && text.length > MAX_SHOWN_LENGTH && <p className="remark">The inspector has the rest.</p>}
      {(remark || text === "") && <p className="remark">{remark ?? "No text."}</p>}
    </>
  );
}

export function Transcript({
  conversation,
  showsFigures,
}: {
  conversation: ConversationRef;
  showsFigures: boolean;
}): ReactNode {
  const list = useRef<ListHandle>(null);
  const range = usePageRange(10);
  const { source } = conversation;
  const { value: page, error } = useAnswer("messages", [conversation, range.start, range.count], [source]);
  const step = useApp(({ selection }) => (sameConversation(selection?.step, conversation) ? selection?.step : null));
  const found = useAnswer("messagePosition", step ? [step] : null, [source]);
  /** One step may stand for a prompt and its answer, so which of them was chosen is kept here. */
  const chosen = useRef<{ index: number; step: number }>(undefined);
  const selected = !step
    ? undefined
    : chosen.current?.step === step.step
      ? chosen.current.index
      : (found.value ?? undefined);
  const isListed = Boolean(page?.total);
  useEffect(() => {
    if (selected !== undefined && isListed) list.current?.reveal(selected, "nearest");
  }, [selected, isListed]);

  if (error !== null) return <Failure message={error} />;
  if (!page) return <Loading />;
  if (page.total === 0)
    return (
      <Empty icon={MessagesSquare} title="No messages">
        The source records no prompt or answer here.
      </Empty>
    );

  function select(index: number, message: MessageRow, move: "click" | "walk"): void {
    chosen.current = { index, step: message.step };
    selectStep({ ...conversation, step: message.step }, move);
  }

  async function walk(event: KeyboardEvent): Promise<void> {
    const next = rowAfterKey(event, selected, page?.total ?? 0, 4);
    const message = next === undefined ? undefined : (await engine().messages(conversation, next, 1)).items[0];
    if (next !== undefined && message) select(next, message, "walk");
  }

  return (
    <LongList
      ref={list}
      role="grid"
      aria-label="Messages"
      aria-rowcount={page.total}
      tabIndex={0}
      count={page.total}
      rowHeight={MIN_MESSAGE_HEIGHT}
      isMeasured
      onSight={range.show}
      onKeyDown={walk}
    >
      {(index) => {
        const message = page.items[index - page.start];
        return (
          message && (
            <div
              role="row"
              aria-rowindex={index + 1}
              aria-selected={index === selected}
              className="list-row message"
              data-role={message.role}
              onClick={() => select(index, message, "click")}
            >
              <div role="gridcell">
                <Message message={message} showsFigures={showsFigures} />
              </div>
            </div>
          )
        );
      }}
    </LongList>
  );
}
