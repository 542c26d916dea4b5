export type MenuName = "File" | "Edit" | "View" | "Go";

export interface CommandSpec {
  label: string;
  menu: MenuName;
  /** Commands of one group stand together in their menu. */
  group: number;
  /** `Mod` is Command on macOS and Control elsewhere. The first is the one that menus show. */
  keys?: string[];
}

/** The one list behind the menus and the keys. */
export const COMMANDS = {
  open: { label: "Open…", menu: "File", group: 0, keys: ["Mod+o"] },
  openDemo: { label: "Open the Demo Data", menu: "File", group: 0 },
  closeSource: { label: "Close Source", menu: "File", group: 1, keys: ["Mod+w"] },
  showTimeline: { label: "Timeline", menu: "View", group: 0, keys: ["Mod+1"] },
  showTrace: { label: "Trace", menu: "View", group: 0, keys: ["Mod+2"] },
  showMessages: { label: "Messages", menu: "View", group: 0, keys: ["Mod+3"] },
  toggleFollow: { label: "Follow or Pause", menu: "View", group: 1, keys: ["f"] },
  toggleWrap: { label: "Wrap Lines", menu: "View", group: 1, keys: ["w"] },
  toggleSecrets: { label: "Reveal or Hide Secrets", menu: "View", group: 1 },
  timesUtc: { label: "Times: UTC", menu: "View", group: 2 },
  timesLocal: { label: "Times: Local", menu: "View", group: 2 },
  timesGap: { label: "Times: Gap From the Row Before", menu: "View", group: 2 },
  themeSystem: { label: "Theme: System", menu: "View", group: 3 },
  themeLight: { label: "Theme: Light", menu: "View", group: 3 },
  themeDark: { label: "Theme: Dark", menu: "View", group: 3 },
  back: { label: "Back", menu: "Go", group: 0, keys: ["Alt+ArrowLeft", "Mod+["] },
  forward: { label: "Forward", menu: "Go", group: 0, keys: ["Alt+ArrowRight", "Mod+]"] },
} satisfies Record<string, CommandSpec>;

export type CommandId = keyof typeof COMMANDS;

export const COMMAND_LIST = Object.entries<CommandSpec>(COMMANDS).map(([id, spec]) => ({
  id: id as CommandId,
  ...spec,
}));
