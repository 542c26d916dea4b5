import { insightsOf } from "../../../shared/formats/insights.ts";
import { clusterErrors, type ErrorCluster, errorMessage, type Occurrence } from "../../../shared/insights/errors.ts";
import type { Scope } from "../../../shared/insights/scope.ts";
import type { Work } from "../../../shared/model/work.ts";
import { Reader } from "./reader.ts";

export function messageAt(reader: Reader, occurrence: Occurrence): string {
  return errorMessage(reader, reader.format, insightsOf(reader.format), occurrence);
}

/** Clusters hold no text, so they are made from unmasked records, and only the messages shown pay for masking. */
export function errorClusters({ source, store, index }: Reader, scope: Scope): Work<ErrorCluster[]> {
  const unmasked = new Reader(source, store, true);
  return clusterErrors(index, scope, (occurrence) => messageAt(unmasked, occurrence));
}
