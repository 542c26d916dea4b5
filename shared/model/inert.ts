import { printJson } from "./json.ts";
import { asEscape } from "./text.ts";

/** Control codes, and the marks that reorder text, which would let a log write to a terminal as it pleased. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is removed
const UNSAFE = /[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export function safe(text: string): string {
  return text.replace(UNSAFE, "\ufffd");
}

/** Keeps line breaks and tabs, and spells the other codes out. */
export function safeLines(text: string): string {
  return text.replace(UNSAFE, (code) => (code === "\n" || code === "\t" ? code : asEscape(code)));
}

export function jsonLine(value: unknown): string {
  return printJson(value).replace(UNSAFE, asEscape);
}
