import type { ConversationRef, EventRef, SourceId, StepRef } from "../../shared/protocol.ts";
import { engine } from "../engine/connection.ts";
import {
  type AppState,
  type Comparing,
  isPaused,
  lastSource,
  leadOf,
  type Question,
  type Selection,
  shapingOf,
  type Tab,
  tabOf,
  useApp,
  type Visit,
} from "./store.ts";

const MAX_HISTORY = 100;

export function sameEvent(a: EventRef | null | undefined, b: EventRef | null | undefined): boolean {
  return Boolean(a && b && a.source === b.source && a.generation === b.generation && a.offset === b.offset);
}

export function sameConversation(
  a: ConversationRef | null | undefined,
  b: ConversationRef | null | undefined,
): boolean {
  return Boolean(a && b && a.source === b.source && a.conversation === b.conversation);
}

function here(state: AppState): Visit {
  const source = lastSource(state);
  return {
    source: source?.id ?? null,
    tab: tabOf(state, source),
    selection: state.selection,
    conversation: source && state.conversations[source.id],
  };
}

function hereWithFilter(state: AppState): Visit {
  const visit = here(state);
  const { query, isFilterOff } = shapingOf(state, visit.source ?? 0);
  return { ...visit, filter: { query, isFilterOff } };
}

function leaving({ past }: AppState, visit: Visit): Partial<AppState> {
  return { past: [...past.slice(1 - MAX_HISTORY), visit], future: [] };
}

export function rememberFilter(): void {
  useApp.setState((state) => leaving(state, hereWithFilter(state)));
}

function arriveAt(state: AppState, { source, tab, selection, conversation, filter }: Visit): Partial<AppState> {
  const step = selection?.step;
  const conversations = { ...state.conversations, ...(source !== null && { [source]: conversation }) };
  if (step) conversations[step.source] = { source: step.source, conversation: step.conversation };
  return {
    active: source,
    listing: null,
    selection,
    tabs: source !== null && tab ? { ...state.tabs, [source]: tab } : state.tabs,
    paused: source !== null && selection ? { ...state.paused, [leadOf(state, source)]: true } : state.paused,
    conversations,
    ...(source !== null &&
      filter && {
        shapings: { ...state.shapings, [leadOf(state, source)]: { ...shapingOf(state, source), ...filter } },
      }),
  };
}

/** `walk` is for a move by one row or frame, which Back passes over, and `jump` for one made from outside the view. */
export type Move = "click" | "walk" | "jump";

function go(visit: Partial<Visit>, move: Move): void {
  useApp.setState((state) => ({
    ...arriveAt(state, {
      ...here(state),
      conversation: state.conversations[visit.source ?? here(state).source ?? 0],
      ...visit,
    }),
    ...(move !== "walk" && leaving(state, here(state))),
    reveals: state.reveals + Number(move === "jump"),
  }));
}

/** Adds the other half of a selection once the engine has said what it is. */
function complete(selection: Selection, rest: Partial<Selection>): void {
  const state = useApp.getState();
  if (state.selection === selection)
    useApp.setState({
      ...arriveAt(state, { ...here(state), selection: { ...selection, ...rest } }),
      paused: state.paused,
    });
}

export function selectEvent(event: EventRef, move: Move, visit: Partial<Visit> = {}): void {
  const selection: Selection = { subject: "event", event, step: null };
  go({ ...visit, selection }, move);
  void engine()
    .stepOf(event)
    .then((step) => complete(selection, { step }));
}

export function selectStep(step: StepRef, move: Move, visit: Partial<Visit> = {}): void {
  const selection: Selection = { subject: "step", event: null, step };
  go({ ...visit, selection }, move);
  void engine()
    .eventOf(step)
    .then((event) => complete(selection, { event }));
}

export function showConversation(ref: ConversationRef, tab?: Tab, move: Move = "click"): void {
  go({ source: ref.source, conversation: ref, selection: null, ...(tab && { tab }) }, move);
}

export function showSource(source: SourceId): void {
  if (source === lastSource(useApp.getState())?.id) leaveListing();
  else go({ source, tab: undefined, selection: null }, "click");
}

/** Null is for the sources on this machine. */
export function showListing(folder: string | null): void {
  useApp.setState({ listing: { folder } });
}

export function leaveListing(): void {
  useApp.setState({ listing: null });
}

export function showTab(tab: Tab): void {
  useApp.setState((state) => {
    // A row of a merged timeline may be another source's, and the other views go with the selection.
    const active = (tab !== "Timeline" && state.selection?.step?.source) || (lastSource(state)?.id ?? 0);
    return { active, listing: null, tabs: { ...state.tabs, [active]: tab } };
  });
}

export function travel(direction: "back" | "forward"): void {
  useApp.setState((state) => {
    const [from, to] = direction === "back" ? (["past", "future"] as const) : (["future", "past"] as const);
    const visit = state[from].at(-1);
    if (!visit) return {};
    return {
      ...arriveAt(state, visit),
      [from]: state[from].slice(0, -1),
      [to]: [...state[to], visit.filter ? hereWithFilter(state) : here(state)],
      reveals: state.reveals + 1,
    };
  });
}

export function setPaused(source: SourceId, paused: boolean): void {
  useApp.setState((state) =>
    isPaused(state, source) === paused ? state : { paused: { ...state.paused, [leadOf(state, source)]: paused } },
  );
}

export function setComparison(source: SourceId, changed: Comparing): void {
  useApp.setState(({ comparisons }) => ({
    comparisons: { ...comparisons, [source]: { ...comparisons[source], ...changed } },
  }));
}

export function ask(question: Question): void {
  useApp.setState({ dialog: { type: "question", ...question } });
}

export function revealSecrets(areSecretsRevealed: boolean): void {
  useApp.setState({ areSecretsRevealed });
  void engine().revealSecrets(areSecretsRevealed);
}

export function toast(text: string): void {
  useApp.setState({ toast: { text } });
}

export async function copy(text: string, said = "Copied"): Promise<void> {
  await navigator.clipboard.writeText(text);
  toast(said);
}
