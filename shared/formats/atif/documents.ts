import type { Documents, Extract } from "../../decode/json-documents.ts";
import { asFields, asList, asText, type Fields, isFields, type Json, omit } from "../../model/json.ts";

// A v1 document is taken apart into rows like those of v2, so that one fold reads both.

export function resultsOf(step: Fields): Fields[] {
  return asList(asFields(step.observation).results).map(asFields);
}

/** v1 has no flag for failure, but some producers add one: to the result, or else to what it is the result of. */
function statusOf(results: Fields[], owners: Fields[]): string {
  const extras = [...results, ...owners].map(({ extra }) => asFields(extra));
  const flags = extras.map((extra) => extra.is_error ?? extra.tool_result_is_error);
  if (extras.some((extra) => extra.is_refused === true)) return "refused";
  if (flags.includes(true)) return "failed";
  if (flags.includes(false)) return "ok";
  if (results.length === 0) return "no result";
  return extras[0].status === "unfinished" ? "unfinished" : "unknown";
}

function outcomeOf(results: Fields[], owners: Fields[] = []): Fields {
  const durations = results.map(({ extra }) => asFields(extra).duration_ms);
  return { status: statusOf(results, owners), duration_ms: durations.find((duration) => duration !== undefined) };
}

function outcomesOf(step: Fields): Fields[] {
  const calls = asList(step.tool_calls).map(asFields);
  const byCall = Map.groupBy(resultsOf(step), (result) => result.source_call_id);
  const outcomes = calls.map((call) =>
    outcomeOf(byCall.get(call.tool_call_id ?? "") ?? [], calls.length === 1 ? [call, step] : [call]),
  );
  // Our own exports name the tool of a result whose call was not logged.
  for (const result of byCall.get(undefined) ?? []) {
    const tool = asFields(result.extra).function_name;
    if (tool !== undefined) outcomes.push({ ...outcomeOf([result]), tool });
  }
  return outcomes;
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
    const outcomes = outcomesOf(step);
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

/** How the first line may go on after its brace. Key order is free, so the version may lie beyond the file's head. */
const BEGINNINGS = [
  /.*"schema_version"\s*:\s*"(?:ATIF-v)?1\./,
  /.*"steps"\s*:\s*\[\s*\{.*"step_id"/,
  /\s*"(?:agent|steps|notes|extra|final_metrics|(?:session|trajectory)_id|subagent_trajectories)"\s*:[^\n]{30000}/,
];
const V2_ROW = /\s*"type"\s*:\s*"(?:meta|session|trajectory|step)"/;

export const documents: Documents = {
  sign: new RegExp(`^[ \\t]*\\{(?!${V2_ROW.source})(?:${BEGINNINGS.map(({ source }) => source).join("|")})`, "m"),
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
