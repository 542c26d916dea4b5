import { jsonLine } from "../../../shared/model/inert.ts";
import { asFields, type Fields } from "../../../shared/model/json.ts";
import { InputError } from "../../../shared/model/limits.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { NO_STEP, type StepIndex } from "../../../shared/model/tables.ts";
import { formatCount } from "../../../shared/model/units.ts";
import { countsOf, titleOf } from "../pages/conversations.ts";
import { type Embedded, Flattener } from "./atif-steps.ts";
import { chosenRoots } from "./chosen-roots.ts";
import type { Exporter, Material } from "./exporter.ts";
import { Forest } from "./forest.ts";
import { describeStep, lacksConversations } from "./step-content.ts";

/** What all the trajectories of one file share. */
interface Document {
  forest: Forest;
  head: Fields;
  onStep(): void;
}

/** Steps are written as they come, so what they refer to follows them. */
function* trajectory(
  document: Document,
  own: Fields,
  flattener: Flattener,
  steps: Iterable<Fields>,
  instead: () => Fields,
): Generator<string> {
  yield `${jsonLine({ ...document.head, ...own }).slice(0, -1)},"steps":[`;
  let count = 0;
  const numbered = (step: Fields): string => `${count > 0 ? "," : ""}\n${jsonLine({ step_id: ++count, ...step })}`;
  for (const step of steps) yield numbered(step);
  // A trajectory must have a step.
  if (count === 0) yield numbered(instead());
  yield "\n]";
  for (const [at, inner] of flattener.embedded.entries()) {
    yield at === 0 ? ',"subagent_trajectories":[\n' : ",\n";
    yield* embedded(document, inner, flattener.isAbandoned);
  }
  yield flattener.embedded.length > 0 ? "\n]}" : "}";
}

function embedded(document: Document, inner: Embedded, isWithinAbandoned: boolean): Generator<string> {
  const { forest, head, onStep } = document;
  const flattener = new Flattener(forest, isWithinAbandoned || "abandoned" in inner, onStep);
  const [own, steps, first] =
    "abandoned" in inner
      ? [{ extra: { abandoned: true } }, flattener.among(inner.abandoned), inner.abandoned[0]]
      : [
          { agent: { ...asFields(head.agent), name: inner.subagent.name || "sub-agent" } },
          flattener.below(inner.subagent),
          inner.subagent,
        ];
  const instead = (): Fields => ({ source: "system", message: describeStep(forest.reader, first) });
  return trajectory(document, { trajectory_id: inner.id, ...own }, flattener, steps, instead);
}

/** Of those that no other started. */
function onlyRoot(material: Material): StepIndex {
  const { index, conversations } = material.origins[0].reader;
  const all = chosenRoots(material);
  const roots = all.length > 1 ? all.filter((root) => index.steps.parent[root] === NO_STEP) : all;
  if (roots.length === 1) return roots[0];
  const noun = conversations.nouns.conversation;
  throw new InputError(
    roots.length === 0
      ? `there is no ${noun} to export`
      : `ATIF holds one ${noun}, and there are ${formatCount(all.length)}; name one with --conversation ("turnscope trace SOURCE" lists them)`,
  );
}

export const atif: Exporter = {
  name: "ATIF trajectory",
  about: "Version 1.7, for evaluation and training tools",
  of: "conversation",
  extension: "atif.json",
  lackIn: lacksConversations,
  *write(material) {
    const [{ reader }] = material.origins;
    const conversation = new StepView(reader, onlyRoot(material));
    const { steps } = countsOf(reader, conversation.step);
    let visited = 0;
    const document: Document = {
      forest: new Forest(reader),
      head: {
        schema_version: "ATIF-v1.7",
        session_id: conversation.name || "none",
        agent: { name: reader.format.name, version: "unknown" },
      },
      onStep: () => material.advance(++visited / steps),
    };
    const flattener = new Flattener(document.forest, false, document.onStep);
    const extra = { title: titleOf(reader, conversation.step), exported_by: "Turnscope" };
    const instead = (): Fields => ({ source: "system", message: "No steps were recorded." });
    yield* trajectory(document, { extra }, flattener, flattener.below(conversation), instead);
    yield "\n";
  },
};
