import { useEffect, useState } from "react";
import type { ListingPage, ListingSpec } from "../../shared/discovery.ts";
import { messageOf } from "../../shared/model/limits.ts";
import { engine } from "../engine/connection.ts";
import { useApp } from "../state/store.ts";

const POLL_MS = 1500;

export interface ListingAnswer {
  /** The last one stays until a newer one arrives. */
  page?: ListingPage;
  /** What the page was filtered by. */
  filter?: string;
  error?: string;
}

/** Asks again and again, but only while the list can be seen, so that nothing else costs the disk a look. */
export function useListing({ folder, filter }: ListingSpec, start: number, count: number): ListingAnswer {
  const isConnected = useApp((state) => state.isConnected);
  const [answer, setAnswer] = useState<ListingAnswer>({});
  useEffect(() => {
    if (!isConnected) return undefined;
    let isWanted = true;
    let timer: number | undefined;
    async function ask(): Promise<void> {
      let next: ListingAnswer | undefined;
      try {
        if (!document.hidden) next = { filter, page: await engine().listing({ folder, filter }, start, count) };
      } catch (error) {
        next = { error: messageOf(error) };
      }
      if (!isWanted) return;
      if (next) setAnswer(next);
      timer = setTimeout(ask, next?.page?.unread ? 0 : POLL_MS);
    }
    void ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [isConnected, folder, filter, start, count]);
  return answer;
}
