import { phrase, phraseText, plain } from "../../../shared/model/phrase.ts";
import { known } from "../../../shared/model/step.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { NO_STEP, type StepIndex } from "../../../shared/model/tables.ts";
import { type ConversationCounts, countByConversation, noCounts } from "../../../shared/model/totals.ts";
import type { ConversationRef, ConversationRow, StepRef } from "../../../shared/protocol.ts";
import type { Reader } from "./reader.ts";

export function countsOf(reader: Reader, root: StepIndex): ConversationCounts {
  return reader.remember("counts", () => countByConversation(reader.index)).get(root) ?? noCounts();
}

export function rootOf(reader: Reader, { conversation }: ConversationRef): StepIndex | undefined {
  return reader.index.conversations.get(conversation);
}

export function stepRefOf({ source, index: { steps } }: Reader, step: StepIndex): StepRef {
  const root = steps.conversation[step];
  return { source, conversation: steps.name[root], step: step - root };
}

export function titleOf(reader: Reader, root: StepIndex): string {
  const { title, message, nouns } = reader.conversations;
  const conversation = new StepView(reader, root);
  if (conversation.name === "") return `No ${nouns.conversation} id`;
  const { firstPrompt } = countsOf(reader, root);
  const given =
    title?.(conversation) || (firstPrompt === NO_STEP ? "" : message(new StepView(reader, firstPrompt), "user").text);
  return phraseText(phrase(plain(given || conversation.name)));
}

/** When a conversation was last active. A log's has no duration of its own. */
export function lastActive({ index }: Reader, root: StepIndex): number {
  const { start, durationMs, lastRow } = index.steps;
  return start[root] + durationMs[root] || index.timeNear(lastRow[root]);
}

/** Newest first, by their place in the source rather than by clocks. */
export function conversationRoots(reader: Reader): StepIndex[] {
  return reader.remember("roots", () => {
    const { conversations, steps } = reader.index;
    const roots = [...conversations.values()].filter(
      (root) => steps.name[root] !== 0 || countsOf(reader, root).steps > 0,
    );
    return roots.reverse().sort((a, b) => steps.lastRow[b] - steps.lastRow[a]);
  });
}

export function conversationRow(reader: Reader, root: StepIndex): ConversationRow {
  const { name, ending } = new StepView(reader, root);
  const { userTurns, toolCalls, failedToolCalls, failures } = countsOf(reader, root);
  return {
    ref: { source: reader.source, conversation: reader.index.steps.name[root] },
    id: name === "" ? null : name,
    title: titleOf(reader, root),
    time: known(lastActive(reader, root)),
    userTurns,
    toolCalls,
    failedToolCalls,
    failures,
    isSubagent: reader.index.steps.parent[root] !== NO_STEP,
    isDamaged: ending === "damaged",
  };
}
