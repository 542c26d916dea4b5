import { tinykeys } from "tinykeys";
import { COMMAND_LIST, type CommandId } from "../../shared/commands.ts";
import type { SourceStatus } from "../../shared/protocol.ts";
import { host } from "../engine/host.ts";
import { revealSecrets, setPaused, showTab, travel } from "../state/actions.ts";
import { activeSource, useApp } from "../state/store.ts";

function withSource(act: (source: SourceStatus) => unknown): () => void {
  return () => {
    const source = activeSource(useApp.getState());
    if (source) act(source);
  };
}

const ACTIONS: Record<CommandId, () => unknown> = {
  open: () => host.chooseFiles(),
  openDemo: () => host.openDemo(),
  closeSource: withSource(({ id }) => host.closeSource(id)),
  showTimeline: () => showTab("Timeline"),
  showTrace: () => showTab("Trace"),
  showMessages: () => showTab("Messages"),
  toggleFollow: withSource(({ id }) => setPaused(id, !useApp.getState().paused[id])),
  toggleWrap: () => host.setPreferences({ wrapLines: !useApp.getState().host?.preferences.wrapLines }),
  toggleSecrets: () => revealSecrets(!useApp.getState().areSecretsRevealed),
  timesUtc: () => host.setPreferences({ times: "utc" }),
  timesLocal: () => host.setPreferences({ times: "local" }),
  timesGap: () => host.setPreferences({ times: "gap" }),
  themeSystem: () => host.setPreferences({ theme: "system" }),
  themeLight: () => host.setPreferences({ theme: "light" }),
  themeDark: () => host.setPreferences({ theme: "dark" }),
  back: () => travel("back"),
  forward: () => travel("forward"),
};

export function runCommand(id: CommandId): void {
  void ACTIONS[id]();
}

function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLElement && target.matches("input:not([type=range], [type=checkbox]), textarea, select");
}

export function listenForCommands(): void {
  host.onMessage((message) => message.type === "command" && runCommand(message.id));
  const bindings = COMMAND_LIST.flatMap(({ id, keys = [] }) =>
    keys.map((key) => {
      const press = (event: KeyboardEvent): void => {
        if (event.defaultPrevented || (isTyping(event) && !/^(?:Mod|F\d)/.test(key))) return;
        event.preventDefault();
        runCommand(id);
      };
      // Whether a sign needs Shift depends on the keyboard.
      return [key.replace("Mod", "$mod").replace(/^[/?]$/, "[Shift]+$&"), press];
    }),
  );
  tinykeys(window, Object.fromEntries(bindings), { ignore: ({ isComposing }) => isComposing });
}
