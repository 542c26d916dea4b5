import type { ConversationRef, SourceId } from "../../shared/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { useApp } from "./store.ts";

/** The conversation that the user chose, or else the newest. Null if there is none, and undefined until that is known. */
export function useConversation(source: SourceId): ConversationRef | null | undefined {
  const chosen = useApp(({ conversations }) => conversations[source]);
  const newest = useAnswer("conversations", chosen ? null : [source, 0, 1], [source]);
  return chosen ?? (newest.args?.[0] === source ? (newest.value?.items[0]?.ref ?? null) : undefined);
}
