import type { Fields } from "../../../model/json.ts";
import type { Overlay } from "../../../model/overlay.ts";
import { StepFlag } from "../../../model/step.ts";
import { StepView } from "../../../model/step-view.ts";
import { encodeText } from "../../../model/text.ts";
import type { StoredOverlay } from "../../format.ts";
import { printOverlay } from "../overlay-text.ts";
import { attachmentsOf } from "./labels.ts";
import { isInjected, textOf } from "./messages.ts";
import { storedItems } from "./trace-items.ts";

function isShown(message: Fields): boolean {
  return !isInjected(message) && (textOf(message) !== "" || attachmentsOf(message).length > 0);
}

/** The rows that Chatty shows on reopening a conversation. */
function reopened({ source, step }: StepView): Overlay {
  const steps = [...source.trace(step).order].map((inTree) => new StepView(source, inTree));
  const rows = steps
    .filter((candidate) => candidate.has(StepFlag.User | StepFlag.Assistant))
    .map(({ first }) => first)
    .filter(isShown)
    .map((message, index) => {
      const ti = storedItems(message).length;
      return {
        index,
        role: message.role === "user" ? "User" : "Assistant",
        s: 0,
        m: 1,
        ti,
        c: encodeText(textOf(message)).length,
        trace: ti > 0 ? "open" : "none",
      };
    });
  return { visible: rows.length, total: rows.length, filtered: 0, awaiting: false, skeleton: false, rows };
}

export const overlay: StoredOverlay = { from: "state", print: printOverlay, reopened };
