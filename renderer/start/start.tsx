import "./start.css";
import { CircleAlert, FolderOpen, Inbox, Layers, Plug, Search, SearchX, Sparkles } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { ListingPage } from "../../shared/discovery.ts";
import { lastPartOf } from "../../shared/model/address.ts";
import { dotted, sentence } from "../../shared/model/phrase.ts";
import { formatCount, plural } from "../../shared/model/units.ts";
import { runCommand } from "../app/commands.ts";
import { engine } from "../engine/connection.ts";
import { host } from "../engine/host.ts";
import { leaveListing, toast } from "../state/actions.ts";
import { Button } from "../ui/controls.tsx";
import { Empty, Loading } from "../ui/empty.tsx";
import { rowAfterKey } from "../ui/list-keys.ts";
import { type ListHandle, LongList } from "../ui/long-list.tsx";
import { usePageRange } from "../ui/use-page-range.ts";
import { patternFor } from "../ui/words.tsx";
import { FILTER_ID, focusStartFilter } from "./filter-focus.ts";
import { SourceHead, SourceRow } from "./source-row.tsx";
import { type ListingAnswer, useListing } from "./use-listing.ts";

const ROW_HEIGHT = 46;
const PAGE_ROWS = 10;
const LIST_ID = "start-list";
const CURSOR_ID = "start-cursor";

async function open(path: string | undefined): Promise<void> {
  if (path !== undefined && !(await engine().openListed(path))) toast("It is no longer there");
}

function tally({ total, all, unread }: ListingPage, filter: string): string {
  const count = filter.trim() === "" ? plural(all, "source") : `${formatCount(total)} of ${formatCount(all)}`;
  return dotted(count, unread > 0 && `${plural(unread, "file")} to read`);
}

function Header({ folder }: { folder: string | null }): ReactNode {
  return (
    <div className="top-bar">
      <h2>{folder === null ? "On this machine" : lastPartOf(folder)}</h2>
      <span className="grow clipped muted">{folder}</span>
      {folder !== null && (
        <Button className="button primary" onClick={() => open(folder)}>
          <Layers /> Open all as one
        </Button>
      )}
      {host.canChooseFiles && (
        <Button onClick={() => runCommand("openFolder")}>
          <FolderOpen /> Open folder…
        </Button>
      )}
      {folder === null && (
        <>
          <Button onClick={() => runCommand("connect")}>
            <Plug /> Connect to a server…
          </Button>
          <Button onClick={() => runCommand("openDemo")}>
            <Sparkles /> Try the demo data
          </Button>
        </>
      )}
    </div>
  );
}

function NoSources({ page, error, folder }: ListingAnswer & { folder: string | null }): ReactNode {
  if (error !== undefined)
    return (
      <Empty icon={CircleAlert} title="The sources cannot be listed" isError>
        {sentence(error)}.
      </Empty>
    );
  if (!page || page.unread > 0) return <Loading>Looking…</Loading>;
  if (page.all > 0)
    return (
      <Empty icon={SearchX} title="Nothing matches">
        The filter looks at each source's app, title, project and path.
      </Empty>
    );
  return folder === null ? (
    <Empty icon={Inbox} title="No logs found on this machine yet">
      Turnscope watches the places where AI chat and agent apps keep their logs and transcripts. Run one and it appears
      here, to follow live and see as a tree.
    </Empty>
  ) : (
    <Empty icon={Inbox} title="No sources in this folder yet">
      New logs and transcripts appear here as they are written.
    </Empty>
  );
}

/** The sources on this machine, or in a folder, to choose from. */
export function Start({ folder }: { folder: string | null }): ReactNode {
  const [filter, setFilter] = useState("");
  /** The cursor keeps to its file as newer ones push it down. Until the user moves it, it is on the first row. */
  const [chosen, setChosen] = useState<{ at: number; path?: string }>();
  const list = useRef<ListHandle>(null);
  const range = usePageRange(PAGE_ROWS);
  const answer = useListing({ folder, filter }, range.start, range.count);
  const { page } = answer;
  const total = page?.total ?? 0;
  const sourceAt = (at: number): ListingPage["items"][number] | undefined => page?.items[at - page.start];
  const inPage = page?.items.findIndex(({ path }) => path === chosen?.path) ?? -1;
  const cursor = page && inPage >= 0 ? page.start + inPage : Math.max(0, Math.min(chosen?.at ?? 0, total - 1));
  const cursorPath = sourceAt(cursor)?.path;
  if (chosen && cursorPath !== undefined && (chosen.path !== cursorPath || chosen.at !== cursor))
    setChosen({ at: cursor, path: cursorPath });
  useEffect(focusStartFilter, []);

  function narrow(text: string): void {
    setFilter(text);
    setChosen(undefined);
    list.current?.reveal(0, 0);
  }

  /** Enter may come before the page that was asked for by the keys just before it. */
  async function openCursor(): Promise<void> {
    const isShown = answer.filter === filter && cursorPath !== undefined;
    await open(isShown ? cursorPath : (await engine().listing({ folder, filter }, cursor, 1)).items[0]?.path);
  }

  function press(event: KeyboardEvent): void {
    const isForField = event.target instanceof HTMLInputElement && !/^(?:Arrow|Page)/.test(event.key);
    const next = isForField ? undefined : rowAfterKey(event, cursor, total, PAGE_ROWS);
    if (next !== undefined) {
      setChosen({ at: next });
      list.current?.reveal(next, "nearest");
    } else if (event.key === "Enter" && !event.nativeEvent.isComposing) void openCursor();
    else if (event.key === "Escape" && filter !== "") narrow("");
    else if (event.key === "Escape") leaveListing();
  }

  const activeId = cursorPath === undefined ? undefined : CURSOR_ID;
  return (
    <div className="start column">
      <Header folder={folder} />
      <div className="toolbar">
        <div className="field grow">
          <Search />
          <input
            id={FILTER_ID}
            type="search"
            aria-label="Filter sources"
            aria-controls={total > 0 ? LIST_ID : undefined}
            aria-activedescendant={activeId}
            placeholder="Filter by app, title, project or path"
            value={filter}
            onChange={({ target }) => narrow(target.value)}
            onKeyDown={press}
          />
          <output aria-label="Sources found">{page && tally(page, answer.filter ?? "")}</output>
        </div>
      </div>
      {total === 0 ? (
        <NoSources {...answer} folder={folder} />
      ) : (
        <>
          <SourceHead />
          <LongList
            ref={list}
            id={LIST_ID}
            role="listbox"
            aria-label="Found sources"
            aria-activedescendant={activeId}
            tabIndex={0}
            count={total}
            rowHeight={ROW_HEIGHT}
            onSight={range.show}
            onKeyDown={press}
          >
            {(at) => {
              const source = sourceAt(at);
              return (
                source && (
                  <SourceRow
                    id={at === cursor ? CURSOR_ID : undefined}
                    aria-selected={at === cursor}
                    aria-posinset={at + 1}
                    aria-setsize={total}
                    source={source}
                    within={folder}
                    highlight={patternFor(filter.trim())}
                    onClick={() => open(source.path)}
                  />
                )
              );
            }}
          </LongList>
        </>
      )}
      <footer className="status-bar">
        <span className="grow clipped">
          {host.canChooseFiles ? "Drop files or a folder here, or pipe a log in: " : "To open other files, name them: "}
          <code>{host.canChooseFiles ? "app 2>&1 | turnscope -" : "turnscope --browser FILE…"}</code>
        </span>
        <span>↑ ↓ to choose · Enter to open</span>
      </footer>
    </div>
  );
}
