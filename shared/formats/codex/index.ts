import { jsonLines } from "../../scan/grammar.ts";
import { type LogFormat, scoreBy } from "../format.ts";
import { transcriptWords } from "../transcript/words.ts";
import { entryOf } from "./entries.ts";
import { F } from "./fields.ts";
import { fold } from "./fold.ts";
import { places } from "./places.ts";
import { initialState, type State } from "./state.ts";

const LINE =
  /^[ \t]*\{(?:(?=.*"type"\s*:\s*"(?:session_meta|response_item|event_msg|turn_context)")(?=.*"payload"\s*:)|\s*"record_type"\s*:\s*"state"|(?=.*"type"\s*:\s*"function_call_output")(?=.*"call_id"\s*:))/gm;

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
