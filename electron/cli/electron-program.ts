import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Undefined if npm left the package out: it is optional, and asks for a new Node. */
export function electronPackage(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve("electron"));
  } catch {
    return undefined;
  }
}

const PROGRAMS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "Electron.app/Contents/MacOS/Electron",
  win32: "electron.exe",
};

/** Electron's program, if it is on this machine. The package is not asked, since that would start a download. */
export function installedElectron(): string | undefined {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const program = override ? join(override, PROGRAMS[process.platform] ?? "electron") : downloadedProgram();
  return program && existsSync(program) ? program : undefined;
}

function downloadedProgram(): string | undefined {
  const folder = electronPackage();
  // It is written last, so a download that was cut short does not count.
  const pathFile = folder && join(folder, "path.txt");
  return pathFile && existsSync(pathFile) ? join(folder, "dist", readFileSync(pathFile, "utf8")) : undefined;
}
