import { asFields, asList, asText, type Fields, type Json, toNumber } from "../../../model/json.ts";

// A row keeps the shape of the library version that last saved it, so one database mixes three.

type BlockType = "text" | "toolcall" | "toolresult" | "reasoning" | "image" | "document" | (string & {});

/** The oldest shape tags no assistant block. */
export function typeOf(block: Fields): BlockType {
  if (block.type !== undefined) return asText(block.type);
  return block.function ? "toolcall" : block.text !== undefined ? "text" : "unknown";
}

export function blocksOf({ content }: Fields): Fields[] {
  return typeof content === "string" ? [{ text: content }] : asList(content).map(asFields);
}

export function blocksOfType(message: Fields, type: BlockType): Fields[] {
  return blocksOf(message).filter((block) => typeOf(block) === type);
}

export function textOf(message: Fields): string {
  return blocksOfType(message, "text")
    .map(({ text }) => asText(text))
    .join("\n");
}

export function reasoningOf(message: Fields): string {
  const parts = blocksOfType(message, "reasoning").flatMap(({ text, content }) =>
    text === undefined
      ? asList(content)
          .map(asFields)
          .filter(({ type }) => type === "text" || type === "summary")
          .map((part) => asFields(part.content).text ?? part.content)
      : [text],
  );
  return parts.map(asText).join("\n");
}

/** It only carries tool calls or their results, and belongs to the answer that follows it. */
export function isToolMessage(message: Fields): boolean {
  const types = blocksOf(message).map(typeOf);
  if (message.role === "assistant") return types.includes("toolcall");
  return message.role === "user" && types.length > 0 && types.every((type) => type === "toolresult");
}

/** The id that joins a call block to its result block. */
export function callIdOf(block: Fields): string {
  const id = block.call ?? block.id;
  return asText(typeof id === "object" ? (asFields(id).provider ?? asFields(id).local) : id);
}

export function resultText(block: Fields): string {
  const parts = asList(block.content).map(asFields);
  return parts.map((part) => (part.type === "image" ? "[image]" : asText(part.text ?? part.value))).join("\n");
}

/** Chatty's own test, for results that no trace has classified. */
export function looksLikeError(block: Fields): boolean {
  const text = resultText(block).trimStart();
  return (
    block.is_error === true ||
    /^(?:Error|ERROR|error):|malformed JSON/.test(text) ||
    text.toLowerCase() === "the tool failed"
  );
}

const INJECTED_PROMPTS = [
  "Agent protocol follow-up:",
  "LOOP DETECTED:",
  "DEADLINE:",
  "A todo is still in progress.",
  "Before writing the final reply, call verify_completion",
];

/** A prompt that Chatty wrote in the user's name, and hides. */
export function isInjected(message: Fields): boolean {
  const text = message.role === "user" ? textOf(message).trim() : "";
  return INJECTED_PROMPTS.some((start) => text.startsWith(start));
}

/** Milliseconds from Rust's `Duration` or `SystemTime`. */
export function milliseconds(value: Json | undefined): number | null {
  const { secs, nanos, secs_since_epoch, nanos_since_epoch } = asFields(value);
  const seconds = secs ?? secs_since_epoch;
  return typeof seconds === "number"
    ? seconds * 1000 + Math.round(toNumber(nanos ?? nanos_since_epoch ?? 0) / 1000) / 1000
    : null;
}
