const decoder = new TextDecoder();
const encoder = new TextEncoder();

export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export function encodeText(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text);
}

/** Where a global pattern matches some text, rather than only a place between letters. */
export function rangesOf(pattern: RegExp, text: string): [start: number, end: number][] {
  return [...text.matchAll(pattern)]
    .filter(([match]) => match !== "")
    .map(({ 0: match, index }) => [index, index + match.length]);
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

/** One UTF-16 unit as JSON escapes it. */
export function asEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
