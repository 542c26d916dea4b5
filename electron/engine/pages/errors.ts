import { clusterErrors, type ErrorCluster, errorMessage } from "../../../shared/insights/errors.ts";
import type { Scope } from "../../../shared/insights/scope.ts";
import type { Work } from "../../../shared/model/work.ts";
import { Reader } from "./reader.ts";

/** Clusters hold no text, so they are made from unmasked records, and only the messages shown pay for masking. */
export function errorClusters({ source, store, index }: Reader, scope: Scope): Work<ErrorCluster[]> {
  const unmasked = new Reader(source, store, true);
  return clusterErrors(index, scope, (occurrence) => errorMessage(unmasked, occurrence));
}
