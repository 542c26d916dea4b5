import { lastPartOf } from "./address.ts";

export const DAY_MS = 86_400_000;

/** Some logs print only the time of day. It is kept as milliseconds since midnight. */
export function hasDate(time: number): boolean {
  return time >= DAY_MS;
}

export function isoTime(time: number | null): string | null {
  return time !== null && hasDate(time) ? new Date(time).toISOString() : null;
}

export function formatDuration(ms: number): string {
  if (ms > 0 && ms < 1) return "<1 ms";
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 99_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 2880) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  return `${(ms / DAY_MS).toFixed(1)} d`;
}

function scaled(value: number, units: readonly string[]): string {
  let power = 0;
  while (power < units.length - 1 && value >= 999.5 * 1000 ** power) power++;
  const amount = value / 1000 ** power;
  return `${amount.toFixed(power === 0 || amount >= 99.95 ? 0 : 1)}${units[power]}`;
}

export function formatBytes(bytes: number): string {
  return scaled(bytes, [" B", " kB", " MB", " GB", " TB"]);
}

export function formatCompact(count: number): string {
  return scaled(count, ["", "k", "M", "B"]);
}

/** Not `toLocaleString`, whose first call costs a short command a fifth of its time. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatCost(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatLine({ line, file }: { line: number; file?: string | null }): string {
  return `line ${formatCount(line)}${file ? ` of ${lastPartOf(file)}` : ""}`;
}
