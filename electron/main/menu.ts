import { app, Menu, type MenuItemConstructorOptions } from "electron";
import { COMMAND_LIST, type CommandId, type MenuName } from "../../shared/commands.ts";

export interface MenuActions {
  run(command: CommandId): void;
  open(path: string): void;
  clearRecent(): void;
}

const SEPARATOR: MenuItemConstructorOptions = { type: "separator" };
const isMac = process.platform === "darwin";

function commandItems(menu: MenuName, run: MenuActions["run"]): MenuItemConstructorOptions[] {
  const commands = COMMAND_LIST.filter((command) => command.menu === menu).sort((a, b) => a.group - b.group);
  return commands.flatMap(({ id, label, group, keys = [] }, at) => {
    // The window handles the keys itself. macOS would take a plain letter away from its text fields.
    const shownKey = keys.find((key) => !isMac || key.includes("Mod"));
    const accelerator = shownKey?.replace("Mod", "CommandOrControl").replace("Arrow", "");
    const item = { id, label, accelerator, registerAccelerator: false, click: () => run(id) };
    return at > 0 && commands[at - 1].group !== group ? [SEPARATOR, item] : [item];
  });
}

export function installMenu(recentFiles: readonly string[], { run, open, clearRecent }: MenuActions): void {
  const [openItem, openFolderItem, ...otherFileItems] = commandItems("File", run);
  const recentItems = recentFiles.map((path) => ({ label: path.replaceAll("&", "&&"), click: () => open(path) }));
  const recent = {
    label: "Open Recent",
    enabled: recentFiles.length > 0,
    submenu: [...recentItems, SEPARATOR, { label: "Clear", click: clearRecent }],
  };
  const template: MenuItemConstructorOptions[] = [
    ...(isMac ? [{ role: "appMenu" } as const] : []),
    {
      label: "&File",
      submenu: [
        openItem,
        openFolderItem,
        recent,
        ...otherFileItems,
        ...(isMac ? [] : [SEPARATOR, { role: "quit" } as const]),
      ],
    },
    {
      label: "&Edit",
      submenu: [
        { role: "undo" },
        { role: "redo" },
        SEPARATOR,
        { role: "cut" },
        { role: "copy" },
        { role: "paste" },
        { role: "selectAll" },
        SEPARATOR,
        ...commandItems("Edit", run),
      ],
    },
    {
      label: "&View",
      submenu: [
        ...commandItems("View", run),
        SEPARATOR,
        { role: "zoomIn" },
        { role: "zoomOut" },
        { role: "resetZoom" },
        { role: "togglefullscreen" },
      ],
    },
    { label: "&Go", submenu: commandItems("Go", run) },
    ...(isMac ? [{ role: "windowMenu" } as const] : []),
    {
      label: "&Help",
      submenu: [...commandItems("Help", run), { label: "About Turnscope", click: () => app.showAboutPanel() }],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
