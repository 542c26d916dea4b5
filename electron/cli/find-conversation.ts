import { InputError } from "../../shared/model/limits.ts";
import { StepView } from "../../shared/model/step-view.ts";
import type { StepIndex } from "../../shared/model/tables.ts";
import { plural } from "../../shared/model/units.ts";
import { conversationRoots } from "../engine/pages/conversations.ts";
import type { Reader } from "../engine/pages/reader.ts";
import { NO_ID } from "./answers.ts";

/** By its whole id, or by a beginning that only one has. */
export function findConversation(reader: Reader, given: string, lister = '"turnscope trace SOURCE"'): StepIndex {
  // Ids are compared as they are shown, so a masked one can be asked for, and cannot be guessed letter by letter.
  const id = reader.text(given);
  const idOf = (root: StepIndex): string => new StepView(reader, root).name || NO_ID;
  const begun = conversationRoots(reader).filter((root) => idOf(root).startsWith(id));
  const found = begun.find((root) => idOf(root) === id) ?? (begun.length === 1 ? begun[0] : undefined);
  if (found !== undefined) return found;
  throw new InputError(
    begun.length === 0
      ? `there is no conversation "${id}"; ${lister} lists them`
      : `${plural(begun.length, "conversation")} begin with "${id}"`,
  );
}
