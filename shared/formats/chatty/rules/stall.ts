import { asNumber, asText, type Fields } from "../../../model/json.ts";
import { formatDuration } from "../../../model/units.ts";
import { rowsOfKind } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";

/** How long the watchdog waits while a tool runs. Otherwise it waits 180 s. */
const TOOL_LIMIT_SECONDS = 780;

/** The error with which the watchdog ends a turn. It is all that a headless run prints. */
export const STALL_ERROR = /stopped responding \(no output for (\d+) minutes\)/;

function idleSeconds({ idle_secs, error }: Fields): number {
  return asNumber(idle_secs) ?? Number(STALL_ERROR.exec(asText(error))?.[1]) * 60;
}

export const stall: Rule = {
  id: "stall",
  title: "Stream stalled",
  severity: "error",
  *find(source) {
    const kind = source.format.hasTargets ? "stall" : "error";
    for (const row of rowsOfKind(source.index, kind)) {
      const seconds = idleSeconds(source.fields(row));
      if (kind === "stall" || seconds > 0) yield { row, key: seconds >= TOOL_LIMIT_SECONDS ? "tool" : "model" };
    }
  },
  describe({ fields }) {
    const seconds = idleSeconds(fields);
    const isInTool = seconds >= TOOL_LIMIT_SECONDS;
    const time = seconds > 0 ? ` for ${formatDuration(seconds * 1000)}` : "";
    return {
      message: `${isInTool ? "A tool ran with no output" : "The model sent nothing"}${time}, and the watchdog ended the turn.`,
      next: isInTool
        ? "Find the last call before this line, and check whether it waits for input or lacks a timeout."
        : "Check the provider's status, the network, and whether a local model was still loading.",
    };
  },
};
