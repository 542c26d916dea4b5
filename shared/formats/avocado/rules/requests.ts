import { asText } from "../../../model/json.ts";
import type { StepView } from "../../../model/step-view.ts";
import { quote } from "../../../rules/wording.ts";

/** A request by its prompt, at the start of a sentence. The server log may have only the hash. */
export function promptName(request: StepView): string {
  const { event, message, promptExcerpt } = request.first;
  const text = event === "chat_pipeline_start" ? message : promptExcerpt;
  if (text) return `The request ${quote(text)}`;
  return text === ""
    ? "A request with no message, such as an approval,"
    : `The request with prompt hash ${asText(request.last.promptHash)}`;
}
