const isMac = navigator.userAgent.includes("Macintosh");

/** A key from the list of commands, as this keyboard names it. */
export function keyLabel(key: string): string {
  const names: Record<string, string> = { Mod: isMac ? "⌘" : "Ctrl", ArrowLeft: "←", ArrowRight: "→" };
  return key
    .split("+")
    .map((part) => names[part] ?? (part.length === 1 ? part.toUpperCase() : part))
    .join(" ");
}
