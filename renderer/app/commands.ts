import { tinykeys } from "tinykeys";
import { COMMAND_LIST, type CommandId } from "../../shared/commands.ts";
import { isUrl } from "../../shared/model/address.ts";
import type { SourceId } from "../../shared/protocol.ts";
import { host } from "../engine/host.ts";
import { copyConversationForModel, offerExport } from "../exports/exporting.ts";
import { focusStartFilter } from "../start/filter-focus.ts";
import { ask, revealSecrets, setPaused, showListing, showSource, showTab, toast, travel } from "../state/actions.ts";
import { editBookmarkNote, goToNextBookmark, toggleBookmark } from "../state/bookmarks.ts";
import { togglePreference } from "../state/preferences.ts";
import { activeSource, isPaused, useApp } from "../state/store.ts";
import { setMerged } from "../state/timeline.ts";
import { runInView } from "../state/view-commands.ts";
import { mainList } from "../ui/long-list.tsx";

function withSource(act: (source: SourceId) => unknown): () => void {
  return () => {
    const source = activeSource(useApp.getState());
    if (source) act(source.id);
  };
}

function moveAmongSources(step: number): () => void {
  return withSource((source) => {
    const { sources } = useApp.getState();
    showSource(sources[(sources.findIndex(({ id }) => id === source) + step + sources.length) % sources.length].id);
  });
}

/** From anywhere in the window, as though the view's list had had the key. */
function pressInList(key: string): void {
  mainList()?.focus();
  mainList()?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
}

function connectToServer(): void {
  ask({
    title: "Connect to a server",
    hint: "The address of a running orchestrator, such as http://localhost:4200",
    action: "Connect",
    submit: (text) => {
      const url = text.includes("://") ? text : `http://${text}`;
      return isUrl(url) && URL.canParse(url) ? void host.openUrl(url) : "This is not an http or https address.";
    },
  });
}

function closeSource(): void {
  const folder = useApp.getState().listing?.folder;
  if (folder) void host.closeFolder(folder);
  else withSource(host.closeSource)();
}

function toggleMerge(): void {
  const { merged, sources } = useApp.getState();
  if (sources.length < 2) toast("Open another source to merge it with this one");
  setMerged(merged.length > 0 ? [] : sources.map(({ id }) => id));
  showTab("Timeline");
}

/** The other commands belong to a view. */
const ACTIONS: Partial<Record<CommandId, () => unknown>> = {
  open: () => host.chooseFiles(),
  openFolder: () => host.chooseFolder(),
  showStart: () => {
    showListing(null);
    focusStartFilter();
  },
  connect: connectToServer,
  openDemo: () => host.openDemo(),
  export: withSource(offerExport),
  copyForModel: withSource(copyConversationForModel),
  closeSource,
  bookmark: toggleBookmark,
  bookmarkNote: editBookmarkNote,
  nextBookmark: goToNextBookmark,
  showTimeline: () => showTab("Timeline"),
  showTrace: () => showTab("Trace"),
  showMessages: () => showTab("Messages"),
  showFindings: () => showTab("Findings"),
  showInsights: () => showTab("Insights"),
  toggleFollow: withSource((source) => setPaused(source, !isPaused(useApp.getState(), source))),
  toggleWrap: () => togglePreference("wrapLines"),
  toggleHistogram: () => togglePreference("showsHistogram"),
  toggleFields: () => togglePreference("showsFields"),
  toggleMerge,
  toggleSecrets: () => revealSecrets(!useApp.getState().areSecretsRevealed),
  timesUtc: () => host.setPreferences({ times: "utc" }),
  timesLocal: () => host.setPreferences({ times: "local" }),
  timesGap: () => host.setPreferences({ times: "gap" }),
  themeSystem: () => host.setPreferences({ theme: "system" }),
  themeLight: () => host.setPreferences({ theme: "light" }),
  themeDark: () => host.setPreferences({ theme: "dark" }),
  back: () => travel("back"),
  forward: () => travel("forward"),
  nextRow: () => pressInList("ArrowDown"),
  previousRow: () => pressInList("ArrowUp"),
  nextSource: moveAmongSources(1),
  previousSource: moveAmongSources(-1),
  palette: () => useApp.setState({ dialog: { type: "palette" } }),
};

export function isOffered(id: CommandId): boolean {
  return host.canChooseFiles || (id !== "open" && id !== "openFolder");
}

export function runCommand(id: CommandId): void {
  if (!isOffered(id)) toast("In a browser, name files on the command line, or choose among those on that machine");
  else if (ACTIONS[id]) void ACTIONS[id]();
  else if (activeSource(useApp.getState())) runInView(id);
  else if (id === "query" || id === "find") focusStartFilter();
}

function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLElement && target.matches("input:not([type=range], [type=checkbox]), textarea, select");
}

export function listenForCommands(): void {
  window.addEventListener("keydown", (event) => {
    const isElsewhere = (event.target as Element).closest(".long-list, aside, dialog, input, select, [role=separator]");
    if (!/^(?:Arrow(?:Up|Down)|Page(?:Up|Down)|Home|End)$/.test(event.key) || isElsewhere || event.defaultPrevented)
      return;
    event.preventDefault();
    pressInList(event.key);
  });
  host.onMessage((message) => message.type === "command" && runCommand(message.id));
  const bindings = COMMAND_LIST.flatMap(({ id, keys = [] }) =>
    keys.map((key) => {
      const press = (event: KeyboardEvent): void => {
        if (event.defaultPrevented || useApp.getState().dialog || (isTyping(event) && !/Mod|F\d/.test(key))) return;
        event.preventDefault();
        runCommand(id);
      };
      // Whether a sign needs Shift depends on the keyboard.
      return [key.replace("Mod", "$mod").replace(/^[/?]$/, "[Shift]+$&"), press];
    }),
  );
  tinykeys(window, Object.fromEntries(bindings), { ignore: ({ isComposing }) => isComposing });
}
