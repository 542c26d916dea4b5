import { printJson } from "../../../shared/model/json.ts";
import { formatCount } from "../../../shared/model/units.ts";

/** No result is longer than this, in characters of JSON. */
export const MAX_RESULT_LENGTH = 24_000;
/** The rest is for what stands around the items. */
const MAX_ITEMS_LENGTH = MAX_RESULT_LENGTH - 4000;
const MAX_ITEM_LENGTH = 3000;

function lengthOf(value: unknown): number {
  return printJson(value).length;
}

function cut(value: unknown, limit: number, depth: number): unknown {
  if (typeof value === "string") {
    if (value.length <= limit) return value;
    return `${value.slice(0, limit).toWellFormed()}… [cut: ${formatCount(value.length)} characters in all]`;
  }
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return "[cut: nested too deeply]";
  const entries = Object.entries(value);
  const kept = entries.slice(0, Math.max(12, limit / 10));
  const shown = kept.map(([key, item]) => [cut(key, limit, 0), cut(item, limit, depth - 1)]);
  if (kept.length < entries.length) shown.push(["…", `[cut: ${formatCount(entries.length)} items in all]`]);
  return Array.isArray(value) ? shown.map(([, item]) => item) : Object.fromEntries(shown);
}

/** Cuts a value's texts, lists and nesting ever shorter until it fits. Each cut says so where it was made. */
export function fitted(value: unknown, room = MAX_ITEM_LENGTH): unknown {
  let shown = value;
  for (let limit = room, depth = 12; lengthOf(shown) > room; ) {
    shown = cut(value, limit, depth);
    if (limit > 100) limit = Math.floor(limit * 0.6);
    else depth--;
  }
  return shown;
}

export interface Paging {
  offset: number;
  limit: number;
}

interface Paged {
  total: number;
  offset: number;
  /** Null on the last page. */
  nextOffset: number | null;
  items: unknown[];
}

/** Up to `limit` items, and fewer where they are long. Only those shown are made. */
export function paged(total: number, { offset, limit }: Paging, itemAt: (position: number) => unknown): Paged {
  const items: unknown[] = [];
  let room = MAX_ITEMS_LENGTH;
  while (items.length < Math.min(limit, total - offset)) {
    const item = fitted(itemAt(offset + items.length));
    room -= lengthOf(item) + 1;
    if (room < 0) break;
    items.push(item);
  }
  const end = offset + items.length;
  return { total, offset, nextOffset: end < total ? end : null, items };
}

/** The part of a long text from `offset` on that fits a result. */
export function textPage(whole: string, offset: number): { length: number; nextOffset: number | null; text: string } {
  let end = Math.min(whole.length, offset + MAX_ITEMS_LENGTH);
  while (lengthOf(whole.slice(offset, end)) > MAX_ITEMS_LENGTH) end = offset + Math.floor((end - offset) * 0.8);
  // The halves of a character stay together.
  if (end < whole.length && /[\ud800-\udbff]/.test(whole[end - 1])) end--;
  return { length: whole.length, nextOffset: end < whole.length ? end : null, text: whole.slice(offset, end) };
}
