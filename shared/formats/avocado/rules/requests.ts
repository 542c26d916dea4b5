import { asText } from "../../../model/json.ts";
import type { StepView } from "../../../model/step-view.ts";
import { quote } from "../../../rules/wording.ts";

/** A request by its prompt, at the start of a sentence. The server log may have only the hash. */
export function promptName(request: StepView): string {
  // Every telemetry row has the excerpt, and the last has mostly been read already.
  const { event, message, promptExcerpt } = request.last.promptExcerpt === undefined ? request.first : request.last;
  const text = event === "chat_pipeline_start" ? message : promptExcerpt;
  if (text) return `The request ${quote(text)}`;
  return text === ""
    ? "A request with no message, such as an approval,"
    : `The request with prompt hash ${asText(request.last.promptHash)}`;
}
