import { asFields, asList, asText, type Fields, type Json } from "../../model/json.ts";

/** A piece of a message, in terms that hold for every agent. */
export type Block = { type: "text"; text: string } | { type: "thinking"; text: string } | Call | Result;

export interface Call {
  type: "call";
  id: string;
  name: string;
  args: Json | undefined;
  /** Set where the call starts a sub-agent: its type, or empty if none is given. */
  agent?: string;
}

export interface Result {
  type: "result";
  id: string;
  text: string;
  isError: boolean;
  /** The text without what the producer wraps every result in. */
  bare?: string;
}

/** One record of a transcript, as far as words need it. */
export interface Entry {
  blocks: Block[];
  /** What a record that is no message says. */
  note?: string;
  /** Why the response failed. */
  error?: string;
  facts?: Record<string, Json | undefined>;
}

export type EntryOf = (fields: Fields) => Entry;

export function textBlock(value: Json | undefined): Block {
  return { type: "text", text: contentText(value) };
}

function partText(part: Json): string {
  const { type, text, ...rest } = asFields(part);
  if (typeof part !== "object") return asText(part);
  if (typeof text === "string") return text;
  const media = asText(rest.mimeType ?? asFields(rest.source).media_type);
  return /image|audio|document|file/.test(asText(type)) ? `[${media || asText(type)}]` : asText(part);
}

/** Text that may be given as it is or as a list of parts. A picture is only named. */
export function contentText(content: Json | undefined): string {
  return Array.isArray(content) ? asList(content).map(partText).join("\n") : partText(content ?? "");
}

export function textOf({ blocks, note }: Entry): string {
  const texts = blocks.flatMap((block) => (block.type === "text" && block.text !== "" ? block.text : []));
  return texts.join("\n\n") || (note ?? "");
}
