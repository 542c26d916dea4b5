import type { FormatInsights } from "../insights/format-insights.ts";
import { avocadoServerLog, avocadoTelemetry } from "./avocado/index.ts";
import { avocadoInsights } from "./avocado/insights.ts";
import { chattyDatabase } from "./chatty/database/index.ts";
import { chattyDatabaseInsights } from "./chatty/database/insights.ts";
import type { Format } from "./format.ts";
import { APPLICATION_LOGS } from "./generic/index.ts";
import { applicationInsights } from "./generic/insights.ts";
import { tallowDebugLog } from "./tallow/index.ts";
import { tallowInsights } from "./tallow/insights.ts";

const INSIGHTS = new Map([
  [avocadoTelemetry.id, avocadoInsights],
  [avocadoServerLog.id, avocadoInsights],
  [chattyDatabase.id, chattyDatabaseInsights],
  [tallowDebugLog.id, tallowInsights],
  ...APPLICATION_LOGS.map(({ id }) => [id, applicationInsights] as const),
]);

/** A format that is not listed gets all that the common model gives. */
export function insightsOf({ id }: Format): FormatInsights {
  return INSIGHTS.get(id) ?? {};
}
