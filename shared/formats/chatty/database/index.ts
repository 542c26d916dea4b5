import { asText } from "../../../model/json.ts";
import { encodeText } from "../../../model/text.ts";
import type { DatabaseFormat } from "../../format.ts";
import { databasePlaces } from "../places.ts";
import { databaseRules } from "../rules/index.ts";
import { explain, explainMessage } from "./details.ts";
import { insights } from "./insights.ts";
import { argumentsOf, dumpOf, itemOf, label, summarize } from "./labels.ts";
import { textOf } from "./messages.ts";
import { outlineOf } from "./outline.ts";
import { overlay } from "./overlay.ts";
import { IMPLIED_KEYS, readConversation } from "./records.ts";
import { outputOf } from "./trace-items.ts";

export const chattyDatabase: DatabaseFormat = {
  id: "chatty-db",
  name: "Chatty",
  storage: "database",
  hasManyCallsInRecord: true,
  places: databasePlaces,
  table: "conversations",
  requiredColumns: ["id", "message_history", "system_traces"],
  updatedColumn: "updated_at",
  impliedKeys: IMPLIED_KEYS,
  records: (row) => readConversation(row).records,
  outline: outlineOf,
  summarize,
  explain: explainMessage,
  rules: databaseRules,
  insights,
  overlay,
  conversations: {
    nouns: { conversation: "conversation", turn: "exchange" },
    title: ({ header }) => asText(header.title),
    label,
    explain,
    usageRemark: "matched by order",
    linkedFile: dumpOf,
    call: (step) => ({ args: argumentsOf(itemOf(step)) || undefined }),
    output: (step) => outputOf(itemOf(step)),
    errorOf: (step) => itemOf(step).error || asText(itemOf(step).body.output),
    message({ first }) {
      const text = textOf(first);
      return { text, bytes: encodeText(text).length };
    },
  },
};
