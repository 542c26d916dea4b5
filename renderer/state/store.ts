import { create } from "zustand";
import type { Side } from "../../shared/findings.ts";
import type { HostState } from "../../shared/host.ts";
import { namedApart } from "../../shared/model/address.ts";
import type { ConversationRef, EventRef, SourceId, SourceStatus, StepRef } from "../../shared/protocol.ts";
import { DEFAULT_PREFERENCES, type Preferences } from "../../shared/settings.ts";

export const TABS = ["Timeline", "Trace", "Messages", "Findings", "Insights"] as const;
export type Tab = (typeof TABS)[number];

/** An event and its step are selected together. `subject` is the one that the user chose, which the inspector shows. */
export interface Selection {
  subject: "event" | "step";
  event: EventRef | null;
  step: StepRef | null;
}

/** How the user has narrowed or ordered a timeline. */
export interface Shaping {
  query: string;
  isFilterOff: boolean;
  hasContext: boolean;
  isSorted: boolean;
  clearedAt: EventRef[] | null;
}

export const UNSHAPED: Shaping = { query: "", isFilterOff: false, hasContext: false, isSorted: false, clearedAt: null };

export interface Comparing {
  /** Whether it stands in place of the findings. */
  isShown: boolean;
  sides?: [before: Side, after: Side];
}

/** Something to ask the user for. `submit` returns what is wrong with the answer, if anything is. */
export interface Question {
  title: string;
  hint?: string;
  initial?: string;
  action: string;
  submit(answer: string): string | undefined;
}

/** Somewhere the user has been. */
export interface Visit {
  source: SourceId | null;
  tab: Tab | undefined;
  conversation: ConversationRef | undefined;
  selection: Selection | null;
  /** Only where it was left by a click that changed the query. Going back never undoes what was typed elsewhere. */
  filter?: Pick<Shaping, "query" | "isFilterOff">;
}

/** What the user chose, and what the app and the engine last said. Events and steps are never kept here. */
export interface AppState {
  host: HostState | null;
  sources: SourceStatus[];
  isConnected: boolean;
  hasEngineRestarted: boolean;
  active: SourceId | null;
  /** The list of sources that stands in front of the active one: a folder's, or with null the machine's. */
  listing: { folder: string | null } | null;
  /** These are by source. */
  tabs: Record<SourceId, Tab>;
  shapings: Record<SourceId, Shaping>;
  conversations: Record<SourceId, ConversationRef | undefined>;
  paused: Record<SourceId, boolean>;
  comparisons: Record<SourceId, Comparing | undefined>;
  /** The sources that share one timeline. */
  merged: SourceId[];
  dialog: { type: "palette" } | { type: "export" } | (Question & { type: "question" }) | null;
  selection: Selection | null;
  /** Goes up when the selection was made elsewhere, and views should bring it into sight. */
  reveals: number;
  past: Visit[];
  future: Visit[];
  areSecretsRevealed: boolean;
  toast: { text: string } | null;
}

export const useApp = create<AppState>(() => ({
  host: null,
  sources: [],
  isConnected: false,
  hasEngineRestarted: false,
  active: null,
  listing: null,
  tabs: {},
  shapings: {},
  merged: [],
  dialog: null,
  conversations: {},
  paused: {},
  comparisons: {},
  selection: null,
  reveals: 0,
  past: [],
  future: [],
  areSecretsRevealed: false,
  toast: null,
}));

/** The source in front, or behind the list of sources. */
export function lastSource({ sources, active }: AppState): SourceStatus | undefined {
  return sources.find(({ id }) => id === active) ?? sources[0];
}

export function activeSource(state: AppState): SourceStatus | undefined {
  return state.listing ? undefined : lastSource(state);
}

/** Merged sources share the query and the pause of the first of them. */
export function leadOf({ merged }: AppState, source: SourceId): SourceId {
  return merged.includes(source) ? merged[0] : source;
}

export function shapingOf(state: AppState, source: SourceId): Shaping {
  return state.shapings[leadOf(state, source)] ?? UNSHAPED;
}

export function isPaused(state: AppState, source: SourceId): boolean {
  return state.paused[leadOf(state, source)] === true;
}

/** A database is opened for its conversations, and a log for its lines. */
export function tabOf(state: AppState, source: SourceStatus | undefined): Tab {
  return (
    (source && state.tabs[source.id]) ??
    (source?.format?.storage === "database" && !state.merged.includes(source.id) ? "Trace" : "Timeline")
  );
}

export function usePreference<Name extends keyof Preferences>(name: Name): Preferences[Name] {
  return useApp(({ host }) => (host?.preferences ?? DEFAULT_PREFERENCES)[name]);
}

export function receiveSources(sources: SourceStatus[]): void {
  const { merged } = useApp.getState();
  const stillOpen = merged.filter((source) => sources.some(({ id }) => id === source));
  useApp.setState({
    sources: namedApart(sources),
    merged: stillOpen.length === merged.length ? merged : stillOpen.length > 1 ? stillOpen : [],
  });
}

export function receiveHostState(host: HostState): void {
  const { front, folders } = host;
  const { listing, host: before } = useApp.getState();
  if (!front || front.request === before?.front?.request) {
    const isClosed = listing?.folder && !folders.includes(listing.folder);
    useApp.setState(isClosed ? { host, listing: null } : { host });
  } else if ("folder" in front) useApp.setState({ host, listing: { folder: front.folder } });
  else useApp.setState({ host, active: front.source, selection: null, listing: null });
}
