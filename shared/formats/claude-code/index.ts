import { asText } from "../../model/json.ts";
import type { StepView } from "../../model/step-view.ts";
import { jsonLines } from "../../scan/grammar.ts";
import type { LogFormat } from "../format.ts";
import { objectWith, scoreBy } from "../scoring.ts";
import { transcriptWords } from "../transcript/words.ts";
import { entryOf } from "./entries.ts";
import { DELEGATING_TOOLS, F } from "./fields.ts";
import { fold, initialState, type State } from "./fold.ts";
import { places } from "./places.ts";

/** A `summary` line is no title: it may be about another session. */
function title(session: StepView): string {
  return asText(session.latestWithin("custom title").customTitle ?? session.latestWithin("ai title").aiTitle);
}

// Detection sees only the start of a long line, which has other keys once they are sorted.
const LINE = objectWith(
  ["parentUuid", "isSidechain"],
  ["parentUuid", "sessionId"],
  ["isSidechain", "message"],
  ["isSnapshotUpdate", "messageId"],
  [["type", "file-history-snapshot|queue-operation|permission-mode"]],
  [["type", "summary"], "leafUuid"],
  [["type", "ai-title|custom-title|last-prompt"], "sessionId"],
);

function sessionOf(head: string): string | undefined {
  return /"sessionId"\s*:\s*"([^"]+)"/.exec(head)?.[1];
}

function isSubagentFile(head: string): boolean {
  return /"isSidechain"\s*:\s*(true|false)/.exec(head)?.[1] === "true";
}

export const claudeCode: LogFormat<State> = {
  id: "claude-code",
  name: "Claude Code",
  storage: "log",
  places,
  payloadKey: "message",
  requestIdFields: ["requestId"],
  score: (sample) => scoreBy(sample, LINE, 90),
  fields: Object.values(F),
  grammars: [jsonLines(Object.values(F), [F.type])],
  companions: {
    name: /^agent-.+\.jsonl$/,
    folder: (stem) => `${stem}/subagents`,
    idOf: (head) => (isSubagentFile(head) ? undefined : sessionOf(head)),
    ownerOf: sessionOf,
  },
  initialState,
  fold,
  ...transcriptWords(entryOf, {
    title,
    waitingTools: [...DELEGATING_TOOLS, "TaskOutput", "AskUserQuestion", "ExitPlanMode"],
  }),
};
