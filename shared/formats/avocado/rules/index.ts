import { clarificationMerged } from "./clarification-merged.ts";
import { failedRequests } from "./failed-request.ts";
import { noEffectiveChange } from "./no-effective-change.ts";
import { noFallback } from "./no-fallback.ts";
import { propStripped } from "./prop-stripped.ts";
import { providerErrors } from "./provider-error.ts";
import { repairWorked } from "./repair-worked.ts";
import { requestWithoutEnd } from "./request-without-end.ts";

const requestRules = [...failedRequests, noFallback, repairWorked, noEffectiveChange, requestWithoutEnd];

/** Only the telemetry has the prompt as it was planned, and only the server log has the warnings. */
export const telemetryRules = [...requestRules, clarificationMerged];
export const serverRules = [...requestRules, propStripped, ...providerErrors];
