import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { InputError } from "../../shared/model/limits.ts";
import type { ReadingOptions } from "../../shared/protocol.ts";

export interface WindowOptions extends ReadingOptions {
  remoteDebuggingPort?: string;
}

/** Starts the app on these sources, and lasts as long as it does: standard input may be one of them. */
export async function openWindow(
  sources: string[],
  { format, zone, rotated, remoteDebuggingPort }: WindowOptions,
): Promise<void> {
  if (sources.length > 1 && /^[a-z]+$/.test(sources[0]) && !existsSync(sources[0]))
    throw new InputError(`unknown command '${sources[0]}'`);
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new InputError('there is no display for the window; "turnscope --help" lists the commands that need none');
  }
  const electron: string = createRequire(import.meta.url)("electron");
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
