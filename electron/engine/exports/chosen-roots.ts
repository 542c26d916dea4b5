import { NO_STEP, type StepIndex } from "../../../shared/model/tables.ts";
import { conversationRoots } from "../pages/conversations.ts";
import type { Material } from "./exporter.ts";

/** The conversation that was named, or else all in which the query matches something, oldest first. */
export function chosenRoots({ origins: [{ reader }], root, query, scope }: Material): StepIndex[] {
  if (root !== undefined) return [root];
  const all = conversationRoots(reader).toReversed();
  if (query.trim() === "") return all;
  const { events, steps } = reader.index;
  const matched = scope();
  const found = new Set<StepIndex>();
  for (let row = 0; row < events.length; row++)
    if (events.step[row] !== NO_STEP && matched.hasRow(row)) found.add(steps.conversation[events.step[row]]);
  return all.filter((candidate) => found.has(candidate));
}
