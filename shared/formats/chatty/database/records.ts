import { asFields, asList, asText, type Fields, isFields, type Json, parseJson } from "../../../model/json.ts";
import { messageOf } from "../../../model/limits.ts";
import type { StoredRecord } from "../../../model/outline.ts";

export const LIST_COLUMNS = [
  "message_history",
  "system_traces",
  "attachment_paths",
  "message_timestamps",
  "message_feedback",
  "regeneration_records",
];
const OBJECT_COLUMNS = ["token_usage", "agent_task_snapshot", "mode"];
/** Those that `readConversation` adds to a message. */
export const IMPLIED_KEYS = "conversation_id index content timestamp trace attachments feedback regenerations".split(
  " ",
);

interface Conversation {
  /** The row with its JSON columns parsed. */
  columns: Fields;
  /** Its messages in order, then one record for each column that could not be read. */
  records: StoredRecord[];
}

function parseColumn(name: string, text: string): Json {
  const value = parseJson(text);
  const isList = LIST_COLUMNS.includes(name);
  if (value !== null && (isList ? !Array.isArray(value) : !isFields(value)))
    throw new Error(`it is not ${isList ? "a list" : "an object"}`);
  return value;
}

export function readConversation(row: Fields): Conversation {
  const columns = { ...row };
  const damaged: StoredRecord[] = [];
  for (const column of [...LIST_COLUMNS, ...OBJECT_COLUMNS]) {
    const text = asText(row[column]);
    try {
      columns[column] = text === "" ? null : parseColumn(column, text);
    } catch (error) {
      columns[column] = null;
      // The parser's message may quote the text, cut where masking cannot recognise a secret.
      const problem = messageOf(error).replace(/, (?:\.\.\.)?".*is not valid JSON$/s, "");
      damaged.push({ fields: { conversation_id: row.id, column, problem }, damagedText: text });
    }
  }

  const regenerations = Map.groupBy(asList(columns.regeneration_records), (record) => asFields(record).message_index);
  const messages = asList(columns.message_history).map((message, index): StoredRecord => {
    // These columns run parallel to the history, but may be shorter.
    const attachments = asList(asList(columns.attachment_paths)[index]);
    const extras = {
      timestamp: asList(columns.message_timestamps)[index],
      trace: asList(columns.system_traces)[index],
      attachments: attachments.length > 0 ? attachments : undefined,
      feedback: asList(columns.message_feedback)[index],
      regenerations: regenerations.get(index),
    };
    const present = Object.entries(extras).filter(([, value]) => value !== undefined && value !== null);
    const own = isFields(message) ? message : { content: message };
    return { fields: { conversation_id: row.id, index, ...own, ...Object.fromEntries(present) } };
  });
  return { columns, records: [...messages, ...damaged] };
}
