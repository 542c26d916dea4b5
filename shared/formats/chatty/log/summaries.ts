import { asText, type Fields, toNumber } from "../../../model/json.ts";
import { bad, dotted, good, measure, muted, type Phrase, phrase, plain, strong, warn } from "../../../model/phrase.ts";
import { formatBytes, formatCount, formatDuration, plural } from "../../../model/units.ts";
import { summarizeEvent } from "../../tracing/index.ts";
import type { EventKind } from "./events.ts";

export function describeUsage(fields: Fields): string {
  const counted = (key: string, label: string): string =>
    measure(fields[key], (count) => `${formatCount(count)} ${label}`);
  return dotted(
    counted("input", "in"),
    counted("cache_read", "from cache"),
    Boolean(fields.cache_write) && counted("cache_write", "to cache"),
    counted("output", "out"),
  );
}

export function describeStall({ idle_secs }: Fields): string {
  return measure(idle_secs, (seconds) => `No output for ${formatDuration(seconds * 1000)}`);
}

function summarizeSegment(fields: Fields): Phrase {
  const message = `Message ${asText(fields.msg_index)}`;
  const from = asText(fields.last_text_end);
  if (fields.kind === "remaining")
    return phrase(plain(`${message}: bytes ${from}–${asText(fields.full_content_len)}`), muted("after the last tool"));
  const drawn = fields.will_render_segment ? `bytes ${from}–${asText(fields.text_before_len)}` : "no text";
  return phrase(plain(`${message}: ${drawn}`), muted(`before ${asText(fields.tool_name)}`));
}

export function summarize(fields: Fields, kind: string): Phrase {
  const bytes = (key: string): string => measure(fields[key], formatBytes);
  switch (kind as EventKind) {
    case "prompt":
      return phrase(
        plain(fields.text),
        Boolean(fields.attachment_count) &&
          muted(measure(fields.attachment_count, (count) => plural(count, "attachment"))),
      );
    case "message start":
      return phrase(
        plain(`Assistant message ${toNumber(fields.total_messages) - 1} starts`),
        muted(fields.conversation_id),
      );
    case "append":
      return phrase(plain(`+${bytes("delta_len")}`), muted(`now ${bytes("new_content_len")}`));
    case "append dropped":
      return phrase(
        warn(`${bytes("delta_len")} of text dropped:`),
        plain(asText(fields.message).replace(/^.*?: /, "")),
      );
    case "message end":
      return phrase(plain("Assistant message finalized"), muted(bytes("content_len")));
    case "frame":
      return phrase(
        plain(`${asText(fields.visible)} of ${asText(fields.total)} messages visible`),
        fields.is_awaiting === true && muted("awaiting the first token"),
      );
    case "render": {
      const items = Boolean(fields.trace_items) && measure(fields.trace_items, (count) => plural(count, "trace item"));
      return phrase(
        plain(`Message ${asText(fields.index)}: ${asText(fields.role)}`),
        muted(dotted(bytes("content_len"), items, fields.is_streaming === true && "streaming")),
      );
    }
    case "segment":
      return summarizeSegment(fields);
    case "tool call":
      return phrase(strong(fields.tool_name), muted(fields.tool_id));
    case "tool shown":
      return phrase(strong(fields.tool_name), muted(`after ${bytes("text_before_len")} of text`));
    case "tool result":
      return phrase(good("ok"), muted(dotted(bytes("result_length"), asText(fields.tool_id))));
    case "tool error":
      return phrase(bad("failed"), plain(fields.error));
    case "usage":
      return phrase(
        plain(`Request ${asText(fields.turn)}: ${describeUsage(fields)}`),
        muted(measure(fields.hit_rate, (rate) => `${rate}% cache hit`)),
      );
    case "stall":
      return phrase(warn(describeStall(fields)), plain("The turn is ended as stalled"));
    case "stream error":
      return phrase(bad(fields.error));
    case "stream start":
      return phrase(plain("Stream started"), muted(fields.conv_id));
    case "stream end":
      return phrase(
        (fields.status === "Completed" ? good : fields.status === "Cancelled" ? plain : bad)(fields.status),
        muted(measure(fields.epoch, (epoch) => `epoch ${epoch}`)),
      );
    case "approval":
      return phrase(plain(fields.command), muted(fields.sandboxed ? "sandboxed" : "not sandboxed"));
    case "approval end":
      return phrase(fields.approved ? good("approved") : warn("denied"));
    default:
      return summarizeEvent(fields, kind);
  }
}
