import Database from "better-sqlite3";
import { scratchFile } from "./scratch.ts";

export const user = (text: string) => ({ role: "user", content: [{ type: "text", text }] });
export const assistant = (text: string) => ({ role: "assistant", content: [{ type: "text", text }] });
export const toolCall = (tool_name: string, input: object, rest: object = {}) => ({
  ToolCall: { id: "c1", tool_name, input: JSON.stringify(input), output: null, state: "Success", ...rest },
});

/** A Chatty database held open in WAL mode, as the app holds it. */
export function chattyDatabase(path = scratchFile("conversations.db")) {
  const database = new Database(path);
  database.pragma("journal_mode = WAL");
  database.exec(`CREATE TABLE IF NOT EXISTS conversations (id TEXT PRIMARY KEY, title TEXT NOT NULL DEFAULT '',
    message_history TEXT NOT NULL DEFAULT '[]', system_traces TEXT NOT NULL DEFAULT '[]',
    token_usage TEXT NOT NULL DEFAULT '{}', updated_at INTEGER NOT NULL DEFAULT 0)`);
  const upsert = database.prepare(`INSERT INTO conversations (id, title, message_history, system_traces, updated_at)
    VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET message_history = excluded.message_history,
    system_traces = excluded.system_traces, updated_at = excluded.updated_at`);
  const stored = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  return {
    path,
    database,
    save: (id: string, messages: unknown, traces: unknown = [], updatedAt = 1_790_000_000) =>
      upsert.run(id, `About ${id}`, stored(messages), stored(traces), updatedAt),
  };
}
