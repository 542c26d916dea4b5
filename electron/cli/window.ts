import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../../shared/model/limits.ts";
import type { ReadingOptions } from "../../shared/protocol.ts";
import { electronPackage, installedElectron } from "./electron-program.ts";
import { tell } from "./terminal.ts";

export interface WindowOptions extends ReadingOptions {
  browser?: boolean;
  port?: number;
  remoteDebuggingPort?: string;
}

/** Without a network the download fails sooner than this, and one line says it all. */
const QUIET_DOWNLOAD_MS = 2000;

async function download(folder: string): Promise<void> {
  const installer = spawn(process.execPath, [join(folder, "install.js")], { stdio: "ignore" });
  process.on("exit", () => installer.kill());
  const notice = setTimeout(tell, QUIET_DOWNLOAD_MS, "downloading Electron, this once; --browser works without it");
  await once(installer, "exit");
  clearTimeout(notice);
}

/** The path of Electron's program, or why there can be no window. */
async function findElectron(): Promise<{ electron: string } | { lack: string }> {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return { lack: "there is no display" };
  const downloader = !installedElectron() && !process.env.ELECTRON_OVERRIDE_DIST_PATH && electronPackage();
  if (downloader) await download(downloader);
  const electron = installedElectron();
  if (electron) return { electron };
  return { lack: downloader ? "Electron could not be downloaded" : "Electron is not installed" };
}

/**
 * Starts the app on these sources, or hands them to the one that is running. It lasts as long as the app that it
 * started: standard input may be one of them.
 */
export async function openWindow(sources: string[], options: WindowOptions): Promise<void> {
  const { format, zone, rotated, browser, port, remoteDebuggingPort } = options;
  // A file need not exist yet, but a bare word is far more likely a slip.
  if (/^[a-z]+$/.test(sources[0] ?? "") && !existsSync(sources[0]))
    throw new InputError(`unknown command '${sources[0]}'; "turnscope --help" lists them`);
  const found = browser || port !== undefined ? undefined : await findElectron();
  if (!found || "lack" in found) {
    if (found) tell(`${found.lack}, so the window is served to a browser`);
    return (await import("./browser/server.ts")).serveWindow(sources, { format, zone, rotated }, port);
  }
  const { electron } = found;
  const args = [
    // Chromium refuses to start its sandbox as root.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ...(remoteDebuggingPort ? [`--remote-debugging-port=${remoteDebuggingPort}`] : []),
    fileURLToPath(new URL("../..", import.meta.url)),
    ...(format ? [`--format=${format}`] : []),
    ...(zone ? [`--zone=${zone}`] : []),
    ...(rotated ? ["--rotated"] : []),
    "--",
    ...sources,
  ];
  const app = spawn(electron, args, { stdio: "inherit", env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } });
  process.on("exit", () => app.kill());
  const [code, signal] = await once(app, "exit");
  if (code !== 0) tell(`the app ended with ${signal ?? `code ${code}`}; --browser works without it`);
  process.exitCode = code ?? 1;
}
