export type MenuName = "File" | "Edit" | "View" | "Go" | "Help";

interface CommandSpec {
  label: string;
  menu: MenuName;
  /** Commands of one group stand together in their menu. */
  group: number;
  /** `Mod` is Command on macOS and Control elsewhere. The first is the one that menus show. */
  keys?: string[];
}

/** The one list behind the menus, the palette and the keys. */
export const COMMANDS = {
  open: { label: "Open…", menu: "File", group: 0, keys: ["Mod+o"] },
  openFolder: { label: "Open Folder…", menu: "File", group: 0, keys: ["Mod+Shift+o"] },
  showStart: { label: "Sources on This Machine", menu: "File", group: 0, keys: ["Mod+p"] },
  connect: { label: "Connect to a Server…", menu: "File", group: 0 },
  openDemo: { label: "Open the Demo Data", menu: "File", group: 0 },
  export: { label: "Export…", menu: "File", group: 1, keys: ["Mod+e"] },
  closeSource: { label: "Close Source", menu: "File", group: 1, keys: ["Mod+w"] },
  query: { label: "Filter", menu: "Edit", group: 0, keys: ["/", "Mod+l"] },
  toggleFilter: { label: "Switch the Filter Off or On", menu: "Edit", group: 0, keys: ["t"] },
  toggleContext: { label: "Context Around Matches", menu: "Edit", group: 0, keys: ["c"] },
  saveQuery: { label: "Save the Query…", menu: "Edit", group: 0, keys: ["Mod+s"] },
  find: { label: "Find", menu: "Edit", group: 1, keys: ["Mod+f"] },
  findNext: { label: "Find Next", menu: "Edit", group: 1, keys: ["n", "F3"] },
  findPrevious: { label: "Find Previous", menu: "Edit", group: 1, keys: ["Shift+n", "Shift+F3"] },
  copyLines: { label: "Copy as Original Lines", menu: "Edit", group: 2, keys: ["y"] },
  copyForModel: { label: "Copy the Conversation for a Model", menu: "Edit", group: 2, keys: ["Shift+y"] },
  bookmark: { label: "Add or Remove Bookmark", menu: "Edit", group: 2, keys: ["m"] },
  bookmarkNote: { label: "Bookmark With a Note…", menu: "Edit", group: 2, keys: ["Shift+m"] },
  showTimeline: { label: "Timeline", menu: "View", group: 0, keys: ["Mod+1"] },
  showTrace: { label: "Trace", menu: "View", group: 0, keys: ["Mod+2"] },
  showMessages: { label: "Messages", menu: "View", group: 0, keys: ["Mod+3"] },
  showFindings: { label: "Findings", menu: "View", group: 0, keys: ["Mod+4"] },
  showInsights: { label: "Insights", menu: "View", group: 0, keys: ["Mod+5"] },
  toggleFollow: { label: "Follow or Pause", menu: "View", group: 1, keys: ["f"] },
  toggleWrap: { label: "Wrap Lines", menu: "View", group: 1, keys: ["w"] },
  toggleMerge: { label: "Merge Sources Into One Timeline", menu: "View", group: 1 },
  toggleSort: { label: "Sort by Duration", menu: "View", group: 1, keys: ["s"] },
  toggleHistogram: { label: "Histogram", menu: "View", group: 1, keys: ["h"] },
  toggleFields: { label: "Field List", menu: "View", group: 1, keys: ["l"] },
  clearView: { label: "Clear the View, or Undo That", menu: "View", group: 1, keys: ["x"] },
  toggleSecrets: { label: "Reveal or Hide Secrets", menu: "View", group: 1 },
  timesUtc: { label: "Times: UTC", menu: "View", group: 2 },
  timesLocal: { label: "Times: Local", menu: "View", group: 2 },
  timesGap: { label: "Times: Gap From the Row Before", menu: "View", group: 2 },
  themeSystem: { label: "Theme: System", menu: "View", group: 3 },
  themeLight: { label: "Theme: Light", menu: "View", group: 3 },
  themeDark: { label: "Theme: Dark", menu: "View", group: 3 },
  back: { label: "Back", menu: "Go", group: 0, keys: ["Alt+ArrowLeft", "Mod+["] },
  forward: { label: "Forward", menu: "Go", group: 0, keys: ["Alt+ArrowRight", "Mod+]"] },
  nextRow: { label: "Next Row", menu: "Go", group: 1, keys: ["j"] },
  previousRow: { label: "Previous Row", menu: "Go", group: 1, keys: ["k"] },
  goTo: { label: "Go to Line or Time…", menu: "Go", group: 1, keys: ["g", "Mod+g"] },
  nextError: { label: "Next Error", menu: "Go", group: 2, keys: ["e"] },
  previousError: { label: "Previous Error", menu: "Go", group: 2, keys: ["Shift+e"] },
  nextBookmark: { label: "Next Bookmark", menu: "Go", group: 2, keys: ["b"] },
  nextSource: { label: "Next Source", menu: "Go", group: 3, keys: ["]"] },
  previousSource: { label: "Previous Source", menu: "Go", group: 3, keys: ["["] },
  palette: { label: "Commands and Keys…", menu: "Help", group: 0, keys: ["Mod+k", "?"] },
} satisfies Record<string, CommandSpec>;

export type CommandId = keyof typeof COMMANDS;

export const COMMAND_LIST = Object.entries<CommandSpec>(COMMANDS).map(([id, spec]) => ({
  id: id as CommandId,
  ...spec,
}));
