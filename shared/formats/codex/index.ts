import { jsonLines } from "../../scan/grammar.ts";
import type { LogFormat } from "../format.ts";
import { objectWith, scoreBy } from "../scoring.ts";
import { transcriptWords } from "../transcript/words.ts";
import { entryOf } from "./entries.ts";
import { F } from "./fields.ts";
import { fold } from "./fold.ts";
import { laterDays, places } from "./places.ts";
import { initialState, type State } from "./state.ts";

const LINE = objectWith(
  [["type", "session_meta|response_item|event_msg|turn_context"], "payload"],
  // With its keys sorted, a header's type lies beyond what detection sees of it.
  ["payload", "base_instructions"],
  ["payload", "cli_version", "cwd"],
  // The oldest files.
  [["id", "[\\da-f-]{36}"], "instructions"],
  [["record_type", "state"]],
  [["type", "function_call_output"], "call_id"],
);

const fields = Object.values(F);

export const codexRollout: LogFormat<State> = {
  id: "codex",
  name: "Codex",
  storage: "log",
  places,
  payloadKey: "payload",
  score: (sample) => scoreBy(sample, LINE, 89),
  fields,
  grammars: [jsonLines(fields, [F.type]), jsonLines(fields, [F.id, F.time])],
  companions: {
    name: /^rollout-.+\.jsonl$/,
    laterFolders: laterDays,
    idOf: (head) => /"id"\s*:\s*"([^"]+)"/.exec(head)?.[1],
    ownerOf: (head) => /"parent_thread_id"\s*:\s*"([^"]+)"/.exec(head.split("\n", 1)[0])?.[1],
  },
  initialState,
  fold,
  ...transcriptWords(entryOf, {
    nouns: { conversation: "thread", turn: "turn" },
    // `write_stdin` polls a process for as long as it is told to.
    waitingTools: ["write_stdin", "wait", "wait_agent", "request_user_input"],
  }),
};
