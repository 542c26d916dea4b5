import { join } from "node:path";
import { app, BrowserWindow, dialog, ipcMain, nativeTheme } from "electron";
import * as z from "zod/mini";
import { CHANNELS, HOST_REQUESTS, type HostMessage, type HostRequests } from "../../shared/host.ts";
import { AppHost, settingsFolder } from "../host/app-host.ts";
import { type Arguments, readArguments } from "./arguments.ts";
import { EngineHost } from "./engine-host.ts";
import { handOver } from "./instance.ts";
import { installMenu } from "./menu.ts";
import { chooseExportFile } from "./save-export.ts";
import { isFromOurPage, lockDownSession, prepareSecurity, START_PAGE } from "./security.ts";

app.setPath("userData", settingsFolder());

const engine: EngineHost = new EngineHost(publish, (path) => host.workspace.openSource(path));
const host: AppHost = new AppHost(engine.control, publish);
const { settings, workspace } = host;
let window: BrowserWindow | undefined;
let filesInMenu: string | undefined;

function send(message: HostMessage): void {
  if (window && !window.isDestroyed()) window.webContents.send(CHANNELS.message, message);
}

/** Brings the window, the theme and the menus in line with the state. */
function publish(): void {
  if (!app.isReady()) return;
  const { preferences, recentFiles } = settings.current;
  nativeTheme.themeSource = preferences.theme;
  send({ type: "state", state: host.state });
  if (filesInMenu === recentFiles.join()) return;
  filesInMenu = recentFiles.join();
  installMenu(recentFiles, {
    run: (id) => send({ type: "command", id }),
    open: (path) => workspace.openFiles([path]),
    clearRecent: () => host.keep(() => ({ recentFiles: [] })),
  });
}

/** Only macOS has a dialog that takes both. */
async function choose(kind: "openFile" | "openDirectory"): Promise<void> {
  if (!window) return;
  const { filePaths } = await dialog.showOpenDialog(window, {
    properties: [kind, "multiSelections", "showHiddenFiles"],
  });
  workspace.openFiles(filePaths);
}

const requests: HostRequests = {
  ...host.requests,
  connect: () => window && engine.connect(window.webContents),
  restartEngine: () => engine.start(),
  chooseFiles: () => choose("openFile"),
  chooseFolder: () => choose("openDirectory"),
  async saveExport({ ticket, fileName }) {
    const path = window && (await chooseExportFile(window, fileName));
    if (path) engine.saveExport(ticket, path);
    return Boolean(path);
  },
};

ipcMain.handle(CHANNELS.request, (event, name: keyof HostRequests, args: []) => {
  if (!isFromOurPage(event) || !HOST_REQUESTS.includes(name)) throw new Error("Refused");
  return (requests[name] as () => unknown)(...args);
});
ipcMain.on(CHANNELS.dropped, (event, paths: unknown) => {
  if (isFromOurPage(event)) workspace.openFiles(z.array(z.string()).parse(paths));
});

function createWindow(): BrowserWindow {
  const { width, height, isMaximized } = settings.current.window;
  const created = new BrowserWindow({
    title: "Turnscope",
    icon: process.platform === "linux" ? join(import.meta.dirname, "../icon.png") : undefined,
    width,
    height,
    minWidth: 900,
    minHeight: 560,
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#101216" : "#ffffff",
    webPreferences: {
      preload: join(import.meta.dirname, "preload.cjs"),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (isMaximized) created.maximize();
  created.on("close", () =>
    settings.update(() => ({ window: { ...created.getNormalBounds(), isMaximized: created.isMaximized() } })),
  );
  void created.loadURL(START_PAGE);
  return created;
}

function receive({ sources, reading }: Arguments): void {
  workspace.openArguments(sources, reading);
  if (window?.isMinimized()) window.restore();
  window?.focus();
}

function start({ sources, reading }: Arguments): void {
  if (sources.length === 0) workspace.restore();
  else workspace.openArguments(sources, reading);

  prepareSecurity();
  app.on("open-file", (event, path) => {
    event.preventDefault();
    workspace.openFiles([path]);
  });
  app.on("window-all-closed", () => app.quit());
  app.on("before-quit", () => engine.stop());
  // A top-level await of this would hang.
  void app.whenReady().then(() => {
    engine.start();
    lockDownSession();
    publish();
    window = createWindow();
  });
}

const given = readArguments(process.argv, process.defaultApp === true);
if (handOver(given, receive)) app.exit();
else start(given);
