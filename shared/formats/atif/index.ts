import { asFields, asList, asText, type Fields } from "../../model/json.ts";
import { dotted, measure } from "../../model/phrase.ts";
import { StepKind } from "../../model/step.ts";
import type { StepView } from "../../model/step-view.ts";
import { formatCost, formatCount } from "../../model/units.ts";
import { jsonLines } from "../../scan/grammar.ts";
import type { LinkedFile, LogFormat } from "../format.ts";
import { scoreBy } from "../scoring.ts";
import { type Block, contentText, type Entry, textBlock } from "../transcript/entry.ts";
import { transcriptWords } from "../transcript/words.ts";
import { documents, resultsOf } from "./documents.ts";
import { F, fold, type State } from "./fold.ts";

function headerEntry(row: Fields): Entry {
  const { agent, final_metrics, schema_version, notes, continued_trajectory_ref } = asFields(
    row.trajectory ?? row.meta,
  );
  const { name, version, model_name, model } = asFields(agent);
  const claimed = asFields(final_metrics);
  return {
    blocks: [],
    note: dotted(asText(name), asText(version), asText(model_name ?? asFields(model).name), asText(schema_version)),
    facts: {
      Notes: notes,
      "Continued in": continued_trajectory_ref,
      // These may cover other files too, so they are never added to ours.
      "Totals as the producer claims them": dotted(
        measure(claimed.total_prompt_tokens ?? claimed.total_input_tokens, (count) => `${formatCount(count)} in`),
        measure(claimed.total_completion_tokens ?? claimed.total_output_tokens, (count) => `${formatCount(count)} out`),
        measure(claimed.total_cost_usd, formatCost),
      ),
    },
  };
}

function entryOf(row: Fields): Entry {
  if (row.type !== "step") return headerEntry(row);
  const step = asFields(row.step);
  const calls = asList(step.tool_calls ?? step.actions).map(asFields);
  const idOf = (call: Fields): string => asText(call.tool_call_id ?? call.action_id);
  const failed = calls
    .filter((call, at) => call.errored === true || asFields(asList(row.outcomes)[at]).status === "failed")
    .map(idOf);
  const resultOf = (id: string, text: string): Block => ({ type: "result", id, text, isError: failed.includes(id) });
  return {
    blocks: [
      { type: "thinking", text: asText(step.reasoning_content) },
      textBlock(step.message ?? step.content),
      ...calls.map(
        (call): Block => ({
          type: "call",
          id: idOf(call),
          name: asText(call.function_name ?? call.name),
          args: call.arguments,
        }),
      ),
      ...calls.flatMap((call) => (call.output === undefined ? [] : resultOf(idOf(call), contentText(call.output)))),
      ...resultsOf(step).flatMap(({ source_call_id, content }) =>
        content === undefined ? [] : resultOf(asText(source_call_id), contentText(content)),
      ),
    ],
    facts: { Model: step.model_name, "Model calls": step.llm_call_count },
  };
}

/** Only a plain name is followed, and so only to a file beside this one. */
function linkedFile(step: StepView): LinkedFile | undefined {
  const isRoot = step.kind === StepKind.Conversation;
  const refs = resultsOf(asFields(step.first.step)).flatMap((result) => asList(result.subagent_trajectory_ref));
  const path = isRoot ? asFields(step.first.trajectory).continued_trajectory_ref : asFields(refs[0]).trajectory_path;
  const name = /^(?:\.\/)?(\w[\w.-]*\.json)$/.exec(asText(path))?.[1];
  const canLink = isRoot || step.kind === StepKind.Tool || step.kind === StepKind.Span;
  return name && canLink
    ? { noun: isRoot ? "continuation" : "sub-agent", name, subfolder: "", folders: [], isBeside: true }
    : undefined;
}

const ROW =
  /^[ \t]*\{(?=.*"type"\s*:\s*"(?:step|trajectory)")(?=.*"trajectory_id"\s*:)|"schema_version"\s*:\s*"ATIF-v/gm;

export const atif: LogFormat<State> = {
  id: "atif",
  name: "ATIF",
  storage: "log",
  payloadKey: "step",
  score: (sample) => scoreBy(sample, ROW, 78),
  fields: Object.values(F),
  grammars: [jsonLines(Object.values(F), [F.type])],
  documents,
  initialState: () => ({ trajectories: {}, top: 0 }),
  fold,
  ...transcriptWords(entryOf, {
    nouns: { conversation: "trajectory", turn: "turn" },
    title: ({ first }) => asText(asFields(asFields(first.trajectory).extra).title),
    linkedFile,
  }),
};
