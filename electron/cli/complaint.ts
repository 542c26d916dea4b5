import { QueryError } from "../../shared/query/syntax.ts";
import { reasonFor } from "../engine/sources/reasons.ts";

/** An error as one line for whoever asked. */
export function complaintOf(error: unknown): string {
  return error instanceof QueryError
    ? `the query is faulty at character ${error.span.start + 1}: ${error.message}`
    : reasonFor(error);
}
