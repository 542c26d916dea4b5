import { useEffect, useRef, useState } from "react";
import { messageOf } from "../../shared/model/limits.ts";
import type { EngineApi, SourceId } from "../../shared/protocol.ts";
import { useApp } from "../state/store.ts";
import { engine } from "./connection.ts";

type Method = keyof EngineApi;
type Result<Name extends Method> = Awaited<ReturnType<EngineApi[Name]>>;

export interface Answer<Name extends Method> {
  /** Undefined until the first answer. An older answer stays until the newer one arrives. */
  value: Result<Name> | undefined;
  /** What the value answers. */
  args: Parameters<EngineApi[Name]> | undefined;
  error: string | null;
}

/** An answer that a growing source outdates is asked for again only after this many times as long as it took. */
const REST_FACTOR = 3;
/** An answer may have been slow only once, for waiting on other work. */
const MAX_REST_MS = 3000;

/**
 * Asks the engine, and again whenever the arguments or the sources change. One question is under way at a time, and
 * the next is always the newest, so a flood of changes can neither pile up nor starve the view.
 */
export function useAnswer<Name extends Method>(
  name: Name,
  args: Parameters<EngineApi[Name]> | null,
  about: readonly SourceId[],
): Answer<Name> {
  const revision = useApp(({ sources, isConnected }) =>
    isConnected ? sources.map(({ id, revision }) => (about.includes(id) ? revision : "")).join() : null,
  );
  const [answer, setAnswer] = useState<Answer<Name>>({ value: undefined, args: undefined, error: null });
  const asking = useRef({
    isBusy: false,
    next: undefined as (() => void) | undefined,
    question: "",
    restUntil: 0,
  });
  const question = args && JSON.stringify(args);

  useEffect(() => {
    const state = asking.current;
    if (question === null || revision === null) return undefined;
    let timer: number | undefined;
    const ask = async (): Promise<void> => {
      Object.assign(state, { isBusy: true, next: undefined, question });
      const asked = JSON.parse(question);
      const startedAt = performance.now();
      try {
        const value = await (engine()[name] as (...args: unknown[]) => Promise<unknown>)(...asked);
        setAnswer({ value: value as Result<Name>, args: asked, error: null });
      } catch (error) {
        if (useApp.getState().isConnected) setAnswer({ value: undefined, args: asked, error: messageOf(error) });
      }
      state.restUntil = performance.now() + Math.min(MAX_REST_MS, (performance.now() - startedAt) * REST_FACTOR);
      state.isBusy = false;
      state.next?.();
    };
    state.next = () => {
      const rest = question === state.question && name !== "timeline" ? state.restUntil - performance.now() : 0;
      if (rest > 0) timer = setTimeout(ask, rest);
      else void ask();
    };
    if (!state.isBusy) state.next();
    return () => {
      clearTimeout(timer);
      state.next = undefined;
    };
  }, [name, question, revision]);

  return answer;
}
