import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { InputError } from "../../shared/model/limits.ts";
import type { ReadingOptions } from "../../shared/protocol.ts";
import { tell } from "./terminal.ts";

export interface WindowOptions extends ReadingOptions {
  browser?: boolean;
  port?: number;
  remoteDebuggingPort?: string;
}

/** The path of Electron's program, or why there can be no window. */
function findElectron(): { electron: string } | { lack: string } {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return { lack: "there is no display" };
  try {
    const electron: string = createRequire(import.meta.url)("electron");
    if (existsSync(electron)) return { electron };
  } catch {
    // It is optional, and its program is a download that may have failed.
  }
  return { lack: "Electron is not installed" };
}

/** Starts the app on these sources, and lasts as long as it does: standard input may be one of them. */
export async function openWindow(sources: string[], options: WindowOptions): Promise<void> {
  const { format, zone, rotated, browser, port, remoteDebuggingPort } = options;
  // A file need not exist yet, but a bare word is far more likely a slip.
  if (/^[a-z]+$/.test(sources[0] ?? "") && !existsSync(sources[0]))
    throw new InputError(`unknown command '${sources[0]}'; "turnscope --help" lists them`);
  const found = browser || port !== undefined ? undefined : findElectron();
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
  const [code] = await once(app, "exit");
  process.exitCode = code ?? 0;
}
