import type { FormatInsights } from "../../insights/format-insights.ts";
import { asFields, asText } from "../../model/json.ts";
import { rowsOfKind } from "../../rules/lookup.ts";

export const insights: FormatInsights = {
  causeIn({ data }) {
    const { agentType, exitCode } = asFields(data);
    return exitCode === undefined ? undefined : `Sub-agent ${asText(agentType)} exited with code ${asText(exitCode)}`;
  },
  models: {
    rows: (index) => rowsOfKind(index, "session start", "model select"),
    namesAt(source, row) {
      const { model, provider, modelId, previousProvider, previousModelId } = asFields(source.fields(row).data);
      if (model !== undefined) return model === "none" ? [] : [asText(model)];
      return [
        [previousProvider, previousModelId],
        [provider, modelId],
      ].map((parts) => parts.map(asText).filter(Boolean).join("/"));
    },
  },
};
