import { asFields, asList, asText, type Fields, type Json } from "../../model/json.ts";
import { blocksIn, promptIn } from "./messages.ts";

/** What a span is, by GenAI's operation or OpenInference's kind. */
const ROLES: [role: string, names: RegExp][] = [
  ["model", /^(?:chat|generate_content|text_completion|LLM)$/i],
  ["tool", /^(?:execute_tool|TOOL)$/i],
  ["agent", /^(?:invoke_agent|AGENT)$/i],
];

const NAMES = {
  conversation: ["gen_ai.conversation.id", "session.id"],
  model: ["gen_ai.response.model", "gen_ai.request.model", "llm.model_name"],
  responseId: ["gen_ai.response.id"],
  tool: ["gen_ai.tool.name", "tool.name"],
  callId: ["gen_ai.tool.call.id", "tool.id"],
  agent: ["gen_ai.agent.name", "agent.name"],
  stopReason: ["gen_ai.response.finish_reasons", "llm.finish_reason"],
  // What our own exports add, since the conventions have no place for it.
  status: ["turnscope.status"],
};

const COUNTS = {
  input: ["gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"],
  output: ["gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"],
  cacheRead: [
    "gen_ai.usage.cache_read.input_tokens",
    "gen_ai.usage.cache_read_input_tokens",
    "llm.token_count.prompt_details.cache_read",
  ],
  cacheWrite: [
    "gen_ai.usage.cache_creation.input_tokens",
    "gen_ai.usage.cache_write.input_tokens",
    "gen_ai.usage.cache_creation_input_tokens",
    "llm.token_count.prompt_details.cache_write",
  ],
  costUsd: ["gen_ai.usage.cost", "llm.cost.total"],
};

/** More that our own exports add. */
const MARKS = {
  startsTurn: ["turnscope.starts_turn"],
  isAbandoned: ["turnscope.abandoned"],
  isCallMissing: ["turnscope.call_not_logged"],
  isDurationUnknown: ["turnscope.duration_unknown"],
  isAbsentUnknown: ["turnscope.absent_is_unknown"],
};

export function firstOf(attributes: Fields, keys: readonly string[]): Json | undefined {
  for (const key of keys) if ((attributes[key] ?? "") !== "") return attributes[key];
  return undefined;
}

function pick(attributes: Fields, names: Record<string, string[]>, read: (value: Json) => Json): Fields {
  const picked: Fields = {};
  for (const name in names) {
    const value = firstOf(attributes, names[name]);
    if (value !== undefined) picked[name] = read(value);
  }
  return picked;
}

/** The conventions' keys get copied onto such spans, which makes no model call of them. */
const TRANSPORT = ["http.request.method", "http.method", "messaging.system"];

function roleOf(attributes: Fields, hasModelData: boolean): string | undefined {
  const operation = asText(firstOf(attributes, ["gen_ai.operation.name", "openinference.span.kind"]));
  if (operation === "") return hasModelData ? "model" : undefined;
  const role = ROLES.find(([, names]) => names.test(operation))?.[0] ?? "other";
  const isOwn = hasModelData || (role === "tool" && firstOf(attributes, NAMES.tool) !== undefined);
  return isOwn || firstOf(attributes, TRANSPORT) === undefined ? role : undefined;
}

const AI_KEY = /^(?:gen_ai|llm|openinference|session|tool|agent|turnscope)\./;

/** Most spans of most traces are not, and this spares them the closer look. */
function mayBeAboutAi({ name, body, attributes, events }: Fields): boolean {
  const names = [asText(name), ...Object.keys(asFields(attributes)), ...Object.keys(asFields(body))];
  return names.some((key) => AI_KEY.test(key)) || asList(events).some((event) => mayBeAboutAi(asFields(event)));
}

/** What the conventions say of a span or a log record, under one set of names. Undefined if nothing. */
export function describeAi(row: Fields): Fields | undefined {
  if (!mayBeAboutAi(row)) return undefined;
  const attributes = asFields(row.attributes);
  const counts = pick(attributes, COUNTS, (value) => Number(asText(value)));
  const answer = blocksIn(row, "output");
  const calls = answer.flatMap((block) =>
    block.type === "call" ? { id: block.id || undefined, name: block.name } : [],
  );
  const hasModelData = counts.input !== undefined || counts.output !== undefined || answer.length > 0;
  const ai = {
    role: roleOf(attributes, hasModelData),
    ...pick(attributes, NAMES, (value) => asText(Array.isArray(value) ? value[0] : value)),
    ...counts,
    ...pick(attributes, MARKS, (value) => value === true),
    hasPrompt: promptIn(row) === undefined ? undefined : true,
    hasAnswer: answer.length > 0 || undefined,
    calls: calls.length > 0 ? calls : undefined,
  };
  return Object.values(ai).some((value) => value !== undefined) ? ai : undefined;
}
