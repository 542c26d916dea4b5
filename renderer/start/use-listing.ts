import { useEffect, useState, useSyncExternalStore } from "react";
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

function watchVisibility(onChange: () => void): () => void {
  document.addEventListener("visibilitychange", onChange);
  return () => document.removeEventListener("visibilitychange", onChange);
}

/** Asks again and again, but only while the list can be seen, so that nothing else costs the disk a look. */
export function useListing({ folder, filter }: ListingSpec, start: number, count: number): ListingAnswer {
  const isConnected = useApp((state) => state.isConnected);
  const isHidden = useSyncExternalStore(watchVisibility, () => document.hidden);
  const [answer, setAnswer] = useState<ListingAnswer>({});
  useEffect(() => {
    if (!isConnected || isHidden) return undefined;
    let isWanted = true;
    let timer: number | undefined;
    async function ask(): Promise<void> {
      let next: ListingAnswer;
      try {
        next = { filter, page: await engine().listing({ folder, filter }, start, count) };
      } catch (error) {
        next = { error: messageOf(error) };
      }
      if (!isWanted) return;
      setAnswer(next);
      timer = setTimeout(ask, next.page?.isComplete === false ? 0 : POLL_MS);
    }
    void ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [isConnected, isHidden, folder, filter, start, count]);
  return answer;
}
