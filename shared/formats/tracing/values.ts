import { type Fields, type Json, parseNumber } from "../../model/json.ts";
import { ENVELOPE } from "./fields.ts";

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "\0", '"': '"', "'": "'", "\\": "\\" };

/** An escape that Rust does not write is kept as it stands. */
function unescaped(text: string): string {
  return text.replace(/\\(?:u\{([0-9a-f]{1,5})\}|(.))/gi, (whole, hex: string | undefined, letter: string) =>
    hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (ESCAPES[letter] ?? whole),
  );
}

/** A value as Rust prints it. An `Option` gives what is inside; other debug text stays text. */
export function rustValue(printed: string): Json {
  const text = printed.startsWith("Some(") && printed.endsWith(")") ? printed.slice(5, -1) : printed;
  if (text === "None") return null;
  if (text === "true" || text === "false") return text === "true";
  if (/^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.test(text)) return parseNumber(text);
  return text.length > 1 && text.startsWith('"') && text.endsWith('"') ? unescaped(text.slice(1, -1)) : text;
}

/** An event as one flat object. A field of its own that is named like a part of the envelope gets a prefix. */
export function flatEvent(envelope: Fields, own: [string, Json | undefined][]): Fields {
  const isTaken = (key: string): boolean => ENVELOPE.includes(key) && envelope[key] !== undefined;
  return Object.fromEntries([
    ...Object.entries(envelope).filter(([, value]) => value !== undefined),
    ...own.map(([key, value]) => [isTaken(key) ? `fields.${key}` : key, value]),
  ]);
}
