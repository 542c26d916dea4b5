import type { Overlay } from "../../model/overlay.ts";

/** The CHATTY_DEBUG_UI overlay, as Chatty draws it. */
export function printOverlay({ visible, total, awaiting, skeleton, filtered, rows }: Overlay): string[] {
  const shown = (value: unknown): string => String(value ?? "?");
  return [
    "ChatView debug",
    `  msgs: ${shown(visible)} visible / ${shown(total)} total   awaiting: ${shown(awaiting)}   skeleton: ${shown(skeleton)}   filtered: ${shown(filtered)}`,
    ...rows.map(
      ({ index, role, s, m, ti, c, trace }) =>
        `  [${index}] ${shown(role).padEnd(9)}  s=${shown(s)} m=${shown(m)} ti=${shown(ti)} c=${shown(c)}  trace=${shown(trace)}`,
    ),
  ];
}
