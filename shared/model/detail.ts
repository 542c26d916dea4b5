import { asText, type Json } from "./json.ts";
import type { Tone } from "./phrase.ts";

/** How a piece of text is best shown. Every style can also be shown as it is. */
export type TextStyle = "plain" | "code" | "markdown" | "terminal";

/** A panel of the inspector, as data, so that a format can add one without touching a view. */
export type Section = { title: string; remark?: string } & (
  | { type: "text"; text: string; style: TextStyle }
  | { type: "json"; value: Json }
  | { type: "diff"; before: string; after: string }
  | { type: "facts"; facts: Fact[] }
  | { type: "note"; text: string; tone: Tone }
);

export type Fact = [label: string, value: string];

// Each of these gives no section where there is nothing to show, and is meant to be spread into a list.

export function textSection(title: string, value: Json | undefined, style: TextStyle): Section[] {
  const text = asText(value);
  return text === "" ? [] : [{ title, type: "text", text, style }];
}

export function jsonSection(title: string, value: Json | undefined): Section[] {
  return value === undefined || value === null ? [] : [{ title, type: "json", value }];
}

export function noteSection(title: string, text: string | false, tone: Tone = "muted"): Section[] {
  return text ? [{ title, type: "note", text, tone }] : [];
}

export function factsSection(title: string, values: Record<string, Json | undefined>): Section[] {
  const facts = Object.entries(values)
    .map(([label, value]): Fact => [label, asText(value)])
    .filter(([, value]) => value !== "");
  return facts.length === 0 ? [] : [{ title, type: "facts", facts }];
}
