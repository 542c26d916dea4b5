import type { Format } from "../formats/format.ts";
import { fatal } from "./fatal.ts";
import { leakedSecret } from "./leaked-secret.ts";
import { lowCacheHitRate } from "./low-cache-hit-rate.ts";
import { noEndYet } from "./no-end-yet.ts";
import { noResultYet } from "./no-result-yet.ts";
import { resultWithoutCall } from "./result-without-call.ts";
import { retryLoop } from "./retry-loop.ts";
import type { Rule } from "./rule.ts";
import { runWithoutEnd } from "./run-without-end.ts";
import { slowTool } from "./slow-tool.ts";
import { toolError } from "./tool-error.ts";
import { toolLeftRunning } from "./tool-left-running.ts";

const COMMON_RULES = [
  fatal,
  retryLoop,
  toolError,
  toolLeftRunning,
  runWithoutEnd,
  slowTool,
  lowCacheHitRate,
  leakedSecret,
  noResultYet,
  noEndYet,
  resultWithoutCall,
];

/** A rule comes before those that it replaces. */
export function rulesFor(format: Format): Rule[] {
  return [...(format.rules ?? []), ...COMMON_RULES];
}
