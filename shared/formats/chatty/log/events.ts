import { declareFields, field } from "../../../scan/fields.ts";
import { HEADER_FIELDS, type KnownEvent } from "../../tracing/fields.ts";

function event<Kind extends string>(kind: Kind, message: string, keys = ""): KnownEvent & { kind: Kind } {
  return { kind, message, keys };
}

/** The events that Turnscope understands, each with the kind it goes by. */
export const EVENTS = [
  event("app start", "Starting Chatty application"),
  { ...event("prompt", "send_message called", "attachment_count"), hasText: true },
  event("message start", "start_assistant_message"),
  event("append", "append_assistant_text"),
  event("append dropped", "append_assistant_text dropped"),
  event("message end", "finalize_assistant_message"),
  event("stray finalize", "finalize_assistant_message called with no messages"),
  event("flags cleared", "Cleared streaming flags left behind by an earlier row"),
  event("frame", "render_message_list"),
  event("render", "render_message"),
  event("render choice", "render_message: deciding"),
  event("segment", "interleave_segment: tool call", "tool_name% text_before_len"),
  event("segment", "interleave_segment: remaining text after last tool call"),
  event("tool shown", "tool_call_started", "tool_id% tool_name% text_before_len"),
  event("tool call", "ToolCall detected in stream", "tool_id% tool_name%"),
  event("tool result", "ToolResult: Success", "tool_id% result_length"),
  event("tool error", "ToolResult: Error detected", "tool_id% error%"),
  event("usage", "LLM completion call usage"),
  event("stall", "Stream produced nothing for too long; ending the turn as stalled"),
  event("stream error", "Stream error", "error% conv_id"),
  event("stream start", "StreamManager: stream started"),
  event("stream end", "StreamManager: stream ended"),
  event("empty turn", "Stream completed with no text and no trace; dropping the turn"),
  event("stale end", "Ignoring StreamEnded from a superseded stream"),
  event("superseded", "Cancelled existing stream before registering new one"),
  event("promoted", "Promoting pending stream to conversation"),
  event("stop", "stop_stream called"),
  event("stopped", "Stream stopped gracefully"),
  event("pending cancelled", "Cancelled pending stream"),
  event("approval", "StreamManager: approval requested", "command% sandboxed"),
  event("approval end", "StreamManager: approval resolved"),
  event("clarification", "StreamManager: clarification requested"),
];

export type EventKind = (typeof EVENTS)[number]["kind"];

export const F = declareFields({
  ...HEADER_FIELDS,
  message: { ...field("choice", "fields.message"), choices: EVENTS.map(({ message }) => message), keepsFirst: true },
  /** Render events name the conversation on screen, and stream events the one that streams. */
  shownConversation: field("symbol", "fields.conversation_id"),
  streamConversation: field("symbol", "fields.conv_id"),
  totalMessages: field("number", "fields.total_messages"),
  messageIndex: field("number", "fields.index", "fields.msg_index", "fields.message_idx"),
  id: field("hash", "fields.tool_id", "fields.id"),
  toolName: field("symbol", "fields.tool_name"),
  status: field("symbol", "fields.status"),
  approved: field("flag", "fields.approved"),
  input: field("number", "fields.input"),
  cacheRead: field("number", "fields.cache_read"),
  cacheWrite: field("number", "fields.cache_write"),
  output: field("number", "fields.output"),
  request: field("number", "fields.turn"),
  visible: field("number", "fields.visible"),
  isAwaiting: field("flag", "fields.is_awaiting"),
  contentLength: field("number", "fields.content_len"),
  traceItems: field("number", "fields.trace_items"),
  toolIndex: field("number", "fields.tool_idx"),
  cursor: field("number", "fields.last_text_end"),
  segmentEnd: field("number", "fields.text_before_len", "fields.full_content_len"),
});
