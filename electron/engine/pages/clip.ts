import { formatBytes, formatCount } from "../../../shared/model/units.ts";

const MAX_TEXT_LENGTH = 40_000;
const MAX_ITEMS = 500;
/** Past this much in all, texts are cut much shorter. */
const MAX_TOTAL_LENGTH = 1_000_000;

/** Cuts long texts and lists anywhere in an answer, saying in their place how long they were. */
export function clip<Value extends object>(whole: Value): Value & { isClipped: boolean } {
  let isClipped = false;
  let room = MAX_TOTAL_LENGTH;

  function cut(value: unknown): unknown {
    if (typeof value === "string") {
      const limit = room > 0 ? MAX_TEXT_LENGTH : 200;
      room -= Math.min(value.length, limit);
      if (value.length <= limit) return value;
      isClipped = true;
      return `${value.slice(0, limit).toWellFormed()}… [clipped: ${formatBytes(Buffer.byteLength(value))} in all]`;
    }
    if (typeof value !== "object" || value === null) return value;
    const entries = Object.entries(value);
    const kept = entries.slice(0, MAX_ITEMS).map(([key, item]) => [key, cut(item)]);
    if (entries.length > MAX_ITEMS) {
      isClipped = true;
      kept.push(["…", `[clipped: ${formatCount(entries.length)} items in all]`]);
    }
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  }

  return { ...(cut(whole) as Value), isClipped };
}
