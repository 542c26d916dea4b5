import type { Tokens } from "../../shared/model/step.ts";
import { formatCompact } from "../../shared/model/units.ts";

/** All that was sent, from the cache or not. */
export function promptTokens({ input, cacheRead, cacheWrite }: Tokens): number {
  return (input ?? 0) + (cacheRead ?? 0) + (cacheWrite ?? 0);
}

export function describeTokens(tokens: Tokens): string {
  return tokens.output === null
    ? ""
    : `${formatCompact(promptTokens(tokens))} in / ${formatCompact(tokens.output)} out`;
}
