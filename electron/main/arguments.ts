import type { ReadingOptions } from "../../shared/protocol.ts";

export interface Arguments {
  sources: string[];
  reading: ReadingOptions;
}

/** Ours among Chromium's own switches. When Electron is given the app's folder, that is the first plain argument. */
export function readArguments(argv: readonly string[], hasAppFolder: boolean): Arguments {
  const sources: string[] = [];
  const reading: ReadingOptions = {};
  let areAllSources = false;
  for (let at = 1; at < argv.length; at++) {
    const argument = argv[at];
    const [name, value] = argument.split("=");
    if (areAllSources || argument === "-" || !argument.startsWith("-")) sources.push(argument);
    else if (argument === "--") areAllSources = true;
    else if (name === "--format") reading.format = value ?? argv[++at];
    else if (name === "--zone") reading.zone = value ?? argv[++at];
    else if (name === "--rotated") reading.rotated = true;
    else if (argument === "-r" || argument === "--require") at++;
  }
  return { sources: sources.slice(hasAppFolder ? 1 : 0), reading };
}
