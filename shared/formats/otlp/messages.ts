import { asFields, asList, asText, type Fields, type Json, tryParseJson } from "../../model/json.ts";
import { type Block, contentText, textBlock } from "../transcript/entry.ts";

// The four ways in which a span or a log record may hold what was said.

interface Message {
  role: string;
  blocks: Block[];
}

type Side = "input" | "output";
type Value = Json | undefined;

/** A value may be structured or JSON in a string, and a limit may have cut that string short. */
export function structured(value: Value): Value {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? (tryParseJson(value) ?? value) : value;
}

function callBlock(value: Json): Block {
  const call = asFields(asFields(value).tool_call ?? value);
  const { name, arguments: args } = asFields(call.function ?? call);
  return { type: "call", id: asText(call.id), name: asText(name), args: structured(args) };
}

function partBlock(value: Json): Block {
  const part = asFields(value);
  if (part.type === "tool_call" || part.type === "server_tool_call") return callBlock(part);
  if (part.type === "tool_call_response")
    return { type: "result", id: asText(part.id), text: asText(part.response ?? part.result), isError: false };
  if (part.type === "reasoning") return { type: "thinking", text: asText(part.content) };
  return textBlock(part.type === "text" ? part.content : `[${asText(part.type)}]`);
}

/** A numbered list that flat keys made has gaps and is an object, and its numbers sort as numbers. */
function listOf(value: Value): Json[] {
  return Array.isArray(value) ? value : Object.values(asFields(value)).filter((item) => item !== undefined);
}

function messageOf(value: Json, role: string): Message {
  const message = asFields(asFields(value).message ?? value);
  const contents = listOf(message.contents).map((content) => asFields(content).message_content ?? content);
  const text = contentText(message.content ?? contents);
  const said: Block =
    message.tool_call_id === undefined
      ? textBlock(text)
      : { type: "result", id: asText(message.tool_call_id), text, isError: false };
  return {
    role: asText(message.role) || role,
    blocks: [
      ...asList(message.parts).map(partBlock),
      ...(text === "" ? [] : [said]),
      ...listOf(message.tool_calls).map(callBlock),
    ],
  };
}

/** The object that keys such as `prefix.0.role` spell out. */
function unflatten(attributes: Fields, prefix: string): Fields {
  const root: Fields = Object.create(null);
  for (const key of Object.keys(attributes)) {
    if (!key.startsWith(prefix)) continue;
    const path = key.slice(prefix.length).split(".", 12);
    const name = path.pop() as string;
    let holder = root;
    for (const step of path) {
      if (typeof holder[step] !== "object" || Object.getPrototypeOf(holder[step] ?? {}) !== null)
        holder[step] = Object.create(null);
      holder = holder[step] as Fields;
    }
    holder[name] = attributes[key];
  }
  return root;
}

const FLAT_PREFIXES = {
  input: ["gen_ai.prompt.", "llm.input_messages."],
  output: ["gen_ai.completion.", "llm.output_messages."],
};

/** Of a span, one of its events, or a log record. */
export function messagesIn({ name, body, attributes, events }: Fields, side: Side): Message[] {
  const own = asFields(attributes);
  const role = side === "input" ? "user" : "assistant";
  const whole = structured(own[`gen_ai.${side}.messages`] ?? asFields(body)[`gen_ai.${side}.messages`]);
  if (whole !== undefined)
    return Array.isArray(whole)
      ? whole.map((one) => messageOf(one, role))
      : [{ role, blocks: [textBlock(asText(whole))] }];
  const speaker = (side === "input" ? /^gen_ai\.(\w+)\.message$/ : /^gen_ai\.choice$/).exec(asText(name));
  if (speaker) return [messageOf(structured(body ?? own["gen_ai.event.content"]) ?? own, speaker[1] ?? role)];
  const flat = FLAT_PREFIXES[side]
    .flatMap((prefix) => listOf(unflatten(own, prefix)))
    .filter((one) => typeof one === "object");
  return flat.length > 0
    ? flat.map((one) => messageOf(one, role))
    : asList(events).flatMap((event) => messagesIn(asFields(event), side));
}

export function blocksIn(row: Fields, side: Side): Block[] {
  return messagesIn(row, side).flatMap(({ blocks }) => blocks);
}

/** Each model call is given the whole history, of which this is the newest thing that the user said. */
export function promptIn(row: Fields): string | undefined {
  const texts = messagesIn(row, "input").flatMap(({ role, blocks }) => {
    const text = blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
    return role === "user" && text !== "" ? text : [];
  });
  return texts.at(-1);
}
