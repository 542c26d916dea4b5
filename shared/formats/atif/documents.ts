import type { Documents, Extract } from "../../decode/json-documents.ts";
import { asFields, asList, asText, type Fields, isFields, type Json, omit } from "../../model/json.ts";

// A v1 document is taken apart into rows like those of v2, so that one fold reads both.

export function resultsOf(step: Fields): Fields[] {
  return asList(asFields(step.observation).results).map(asFields);
}

/** v1 has no flag for failure, but some producers add one. */
function outcomeOf(results: Fields[]): Fields {
  const extras = results.map(({ extra }) => asFields(extra));
  const flags = extras.map((extra) => extra.is_error ?? extra.tool_result_is_error);
  const known = extras.some((extra) => extra.is_refused === true)
    ? "refused"
    : flags.includes(true)
      ? "failed"
      : flags.includes(false) && "ok";
  return {
    status:
      known || (results.length === 0 ? "no result" : extras[0].status === "unfinished" ? "unfinished" : "unknown"),
    duration_ms: extras.find((extra) => extra.duration_ms !== undefined)?.duration_ms,
  };
}

/** For each embedded trajectory's id, the step and the call that started it. */
function startersIn(steps: Fields[], id: string): Map<Json | undefined, Fields> {
  const starters = new Map<Json | undefined, Fields>();
  for (const step of steps) {
    const calls = asList(step.tool_calls).map((call) => asFields(call).tool_call_id);
    for (const result of resultsOf(step))
      for (const ref of asList(result.subagent_trajectory_ref))
        starters.set(asFields(ref).trajectory_id ?? null, {
          trajectory_id: id,
          step_id: step.step_id,
          call: calls.indexOf(result.source_call_id),
        });
  }
  return starters;
}

function* rowsOf(trajectory: Fields, id: string, startedBy: Fields | undefined): Generator<Extract> {
  const steps = asList(trajectory.steps).filter(isFields);
  const header = omit(trajectory, ["steps", "subagent_trajectories"]);
  yield {
    record: { type: "trajectory", trajectory_id: id, started_by: startedBy, trajectory: header },
    from: trajectory,
  };
  for (const step of steps) {
    const byCall = Map.groupBy(resultsOf(step), (result) => result.source_call_id);
    const outcomes = asList(step.tool_calls).map((call) =>
      outcomeOf(byCall.get(asFields(call).tool_call_id ?? "") ?? []),
    );
    // Our own exports name the tool of a result whose call was not logged.
    for (const result of byCall.get(undefined) ?? []) {
      const tool = asFields(result.extra).function_name;
      if (tool !== undefined) outcomes.push({ ...outcomeOf([result]), tool });
    }
    yield {
      record: { type: "step", trajectory_id: id, step, outcomes: outcomes.length > 0 ? outcomes : undefined },
      from: step,
    };
  }
  const starters = startersIn(steps, id);
  for (const [position, embedded] of asList(trajectory.subagent_trajectories).filter(isFields).entries()) {
    // An id is unique only among its siblings.
    const ownId = `${id}/${asText(embedded.trajectory_id ?? position)}`;
    yield* rowsOf(embedded, ownId, starters.get(embedded.trajectory_id) ?? { trajectory_id: id });
  }
}

export const documents: Documents = {
  sign: /^\s*\{(?!\s*"type"\s*:\s*"(?:meta|session|trajectory|step)")(?:.*"schema_version"\s*:\s*"(?:ATIF-v)?1\.|.*"steps"\s*:\s*\[\s*\{.*"step_id"|\s*"agent"\s*:\s*\{.*"tool_definitions")/m,
  records(document) {
    const { schema_version: version, agent, steps } = document;
    const hasSteps = asList(steps).some(
      (step) => asFields(step).step_id !== undefined && asFields(step).source !== undefined,
    );
    if (!(asText(version).startsWith("ATIF-v1") || (isFields(agent) && (hasSteps || /^1\.\d/.test(asText(version))))))
      return undefined;
    return [...rowsOf(document, asText(document.trajectory_id ?? document.session_id ?? "trajectory"), undefined)];
  },
};
