import type { FormatInsights } from "../../insights/format-insights.ts";
import { causeIn } from "./summaries.ts";

export const applicationInsights: FormatInsights = { causeOf: (source, row) => causeIn(source.fields(row)) };
