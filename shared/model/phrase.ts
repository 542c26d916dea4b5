import { asNumber, asText, type Fields, type Json } from "./json.ts";

export type Tone = "plain" | "strong" | "muted" | "good" | "warn" | "bad";

export interface Words {
  text: string;
  tone: Tone;
}

/** A line of words that views colour by tone and terminals print as they are. */
export type Phrase = Words[];

/** Enough to fill a wrapped row. The inspector has the rest. */
const MAX_PHRASE_LENGTH = 600;

function inTone(tone: Tone): (value: Json | undefined) => Words {
  return (value) => ({ text: asText(value), tone });
}

export const plain = inTone("plain");
export const strong = inTone("strong");
export const muted = inTone("muted");
export const good = inTone("good");
export const warn = inTone("warn");
export const bad = inTone("bad");

/** Drops the parts that are empty or false, and puts the rest on one line of bounded length. */
export function phrase(...parts: (Words | false)[]): Phrase {
  const words: Phrase = [];
  let room = MAX_PHRASE_LENGTH;
  for (const part of parts) {
    if (part === false || room <= 0) continue;
    const text = part.text.slice(0, room).replace(/\s+/g, " ").trim().toWellFormed();
    if (text !== "") words.push({ text: part.text.length > room ? `${text}…` : text, tone: part.tone });
    room -= part.text.length;
  }
  return words;
}

export function phraseText(words: Phrase): string {
  return words.map(({ text }) => text).join(" ");
}

/** A number in words, or nothing where the record has none. */
export function measure(value: Json | undefined, format: (amount: number) => string): string {
  const amount = asNumber(value);
  return amount === null ? "" : format(amount);
}

export function dotted(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function pairs(fields: Fields): string {
  return Object.entries(fields)
    .map(([key, value]) => `${key}=${value === null ? "null" : asText(value)}`)
    .join(" ");
}

const SNAKE_CASE = /^[a-z\d]{1,15}(?:_[a-z\d]{1,15})*$/;

/** A name such as `plan_generated` in words. Any other text stays as it is, or masking would not know a secret in it. */
export function spaced(name: string): string {
  return SNAKE_CASE.test(name) ? name.replaceAll("_", " ") : name;
}

export function sentence(text: string): string {
  return text.replace(/^./, (letter) => letter.toUpperCase());
}
