import type { FormatInsights } from "../../../insights/format-insights.ts";
import { asList, asText } from "../../../model/json.ts";
import { StepView } from "../../../model/step-view.ts";

export const insights: FormatInsights = {
  // Models are stored with a conversation's usage, not with its messages, so its first message stands for it.
  models: {
    rows: ({ conversations, events, steps }) =>
      [...conversations.values()]
        .filter((root) => steps.conversation[events.step[steps.firstRow[root]]] === root)
        .map((root) => steps.firstRow[root]),
    namesAt: (source, row) => asList(new StepView(source, source.index.events.step[row]).header.models).map(asText),
  },
};
