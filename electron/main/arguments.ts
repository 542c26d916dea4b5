export interface Arguments {
  sources: string[];
  format: string | undefined;
}

/** Ours among Chromium's own switches. When Electron is given the app's folder, that is the first plain argument. */
export function readArguments(argv: readonly string[], hasAppFolder: boolean): Arguments {
  const sources: string[] = [];
  let format: string | undefined;
  let areAllSources = false;
  for (let at = 1; at < argv.length; at++) {
    const argument = argv[at];
    if (areAllSources || argument === "-" || !argument.startsWith("-")) sources.push(argument);
    else if (argument === "--") areAllSources = true;
    else if (argument === "--format") format = argv[++at];
    else if (argument.startsWith("--format=")) format = argument.slice("--format=".length);
    else if (argument === "-r" || argument === "--require") at++;
  }
  return { sources: sources.slice(hasAppFolder ? 1 : 0), format };
}
