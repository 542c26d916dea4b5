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
