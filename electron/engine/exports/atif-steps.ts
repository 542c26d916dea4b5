import { asList, type Fields, isFields } from "../../../shared/model/json.ts";
import { isFailure, known, STATUS_NAMES, Status, StepFlag, StepKind } from "../../../shared/model/step.ts";
import type { StepView } from "../../../shared/model/step-view.ts";
import { isCall } from "../../../shared/model/totals.ts";
import { isoTime } from "../../../shared/model/units.ts";
import type { Reader } from "../pages/reader.ts";
import type { Forest } from "./forest.ts";
import {
  callOf,
  describeStep,
  isResponse,
  lacksCacheCount,
  recordedCost,
  textOf,
  thinkingOf,
  wholePrompt,
} from "./step-content.ts";

/** A trajectory within another: a sub-agent's work, or the steps of an abandoned branch. */
export type Embedded = { id: string } & ({ subagent: StepView } | { abandoned: StepView[] });

/** An agent step while its calls are gathered. */
interface Response {
  first: StepView;
  message: string;
  thinking: string[];
  calls: Fields[];
  results: Fields[];
  usage: number[];
  /** What happened meanwhile that ATIF has no place for, such as approvals. */
  asides: StepView[];
}

/** Without what is unknown or empty, and nothing at all if that leaves nothing. */
function present(fields: Fields): Fields | undefined {
  const entries = Object.entries(fields).filter(
    ([, value]) => value !== null && value !== undefined && !(Array.isArray(value) && value.length === 0),
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function outcomeOf(step: StepView): Fields {
  return {
    status: STATUS_NAMES[step.status],
    ending: step.ending || null,
    duration_ms: step.durationMs,
  };
}

/** Flattens a part of a tree into the steps of one trajectory, which are yet to be numbered. */
export class Flattener {
  readonly embedded: Embedded[] = [];
  readonly #forest: Forest;
  readonly #reader: Reader;
  readonly isAbandoned: boolean;
  readonly #onStep: () => void;
  #response: Response | undefined;
  #turnPrompt: StepView | undefined;

  constructor(forest: Forest, isAbandoned: boolean, onStep: () => void) {
    this.#forest = forest;
    this.#reader = forest.reader;
    this.isAbandoned = isAbandoned;
    this.#onStep = onStep;
  }

  /** Of all below a conversation or a sub-agent. */
  *below(owner: StepView): Generator<Fields> {
    yield* this.#use(owner);
    yield* this.among(this.#forest.childrenOf(owner));
  }

  *among(steps: StepView[]): Generator<Fields> {
    yield* this.#visitAll(steps);
    yield* this.#flush();
  }

  *#visitAll(steps: StepView[]): Generator<Fields> {
    let branch: StepView[] | undefined;
    for (const step of steps) {
      if (this.isAbandoned || !step.has(StepFlag.Abandoned)) {
        branch = undefined;
        yield* this.#visit(step);
      } else if (branch) branch.push(step);
      else {
        branch = [step];
        this.embedded.push({ id: `branch_${step.step - step.conversation.step}`, abandoned: branch });
      }
    }
  }

  *#visit(step: StepView): Generator<Fields> {
    this.#onStep();
    if (step.kind === StepKind.Subagent) return this.#addSubagent(step);
    if (step.has(StepFlag.UserTurn)) yield* this.#beginTurn(step);
    else if (step.has(StepFlag.User | StepFlag.System)) yield* this.#addMessage(step);
    else if (isResponse(step)) {
      yield* this.#flush();
      this.#open(step).message = textOf(this.#reader, step, "assistant") ?? "";
    } else if (isCall(this.#reader.index.steps, step.step)) this.#addCall(step);
    else if (step.kind === StepKind.Thinking) this.#open(step).thinking.push(thinkingOf(this.#reader, step));
    else if (this.#isAside(step)) {
      if (this.#response) this.#response.asides.push(step);
      else yield this.#aside(step);
    }
    yield* this.#use(step);
    yield* this.#visitAll(this.#forest.childrenOf(step));
    const answer = step.has(StepFlag.UserTurn) && textOf(this.#reader, step, "assistant");
    if (answer) yield { source: "agent", message: answer };
  }

  /** A phase or a mark that went well says nothing about the conversation. */
  #isAside({ kind, status }: StepView): boolean {
    return (
      kind === StepKind.Approval || kind === StepKind.Clarification || (kind !== StepKind.Turn && status !== Status.Ok)
    );
  }

  #aside(step: StepView): Fields {
    return this.#said(step, "system", describeStep(this.#reader, step), outcomeOf(step));
  }

  #said(step: StepView, source: string, message: string, extra: Fields): Fields {
    const { events, steps } = this.#reader.index;
    const timestamp = isoTime(known(steps.start[step.step]) ?? known(events.time[step.firstRow]));
    return present({ timestamp, source, message, extra: present(extra) }) as Fields;
  }

  *#beginTurn(turn: StepView): Generator<Fields> {
    yield* this.#flush();
    this.#turnPrompt = this.#forest.promptOf(turn);
    const { text = "", remark } = this.#turnPrompt ? this.#reader.conversations.message(this.#turnPrompt, "user") : {};
    yield this.#said(turn, "user", text, { ...outcomeOf(turn), remark });
  }

  *#addMessage(step: StepView): Generator<Fields> {
    if (step.step === this.#turnPrompt?.step) return;
    yield* this.#flush();
    const role = step.has(StepFlag.User) ? "user" : "system";
    const extra = { ...outcomeOf(step), starts_turn: role === "user" ? false : null };
    yield this.#said(step, role, textOf(this.#reader, step, role) ?? "", extra);
  }

  #open(first: StepView): Response {
    this.#response ??= { first, message: "", thinking: [], calls: [], results: [], usage: [], asides: [] };
    return this.#response;
  }

  *#use(step: StepView): Generator<Fields> {
    const entries = this.#forest.usageOf(step);
    if (entries.length === 0) return;
    if (this.#response?.first.step !== step.step) yield* this.#flush();
    this.#open(step).usage = entries;
  }

  #addCall(step: StepView, ref?: Fields): void {
    const { calls, results } = this.#open(step);
    const { id, name, args, isAltered, output, error } = callOf(this.#reader, step);
    const isLogged = step.has(StepFlag.ToolCall);
    if (isLogged) {
      calls.push({
        tool_call_id: id,
        function_name: name,
        arguments: isFields(args) ? args : args === undefined ? {} : { input: args },
        extra: present({ arguments_not_logged: args === undefined || null, arguments_altered: isAltered || null }),
      });
    }
    if (isLogged && step.status === Status.Unfinished && !ref && !output) return;
    const extra = {
      ...outcomeOf(step),
      function_name: isLogged || step.kind === StepKind.Subagent ? null : name,
      is_error: isFailure(step.status) || (step.status === Status.Ok ? false : null),
      is_refused: step.status === Status.Refused || null,
    };
    const result = { source_call_id: isLogged ? id : null, content: output || error || null, extra: present(extra) };
    results.push(present({ ...result, subagent_trajectory_ref: ref && [ref] }) ?? {});
  }

  #addSubagent(step: StepView): void {
    const id = `subagent_${step.step - step.conversation.step}`;
    this.embedded.push({ id, subagent: step });
    const ref = { trajectory_id: id };
    const { parent, flags } = this.#reader.index.steps;
    const result = this.#response?.results.find(
      ({ source_call_id }) => source_call_id === `call_${parent[step.step] - step.conversation.step}`,
    );
    if (!result || flags[step.step] & StepFlag.ToolCall) this.#addCall(step, ref);
    else result.subagent_trajectory_ref = [...asList(result.subagent_trajectory_ref), ref];
  }

  #metricsOf(entries: number[]): Fields | undefined {
    const usage = this.#forest.sum(entries);
    return present({
      prompt_tokens: wholePrompt(usage),
      completion_tokens: usage.output,
      cached_tokens: usage.cacheRead,
      cost_usd: recordedCost(usage),
      extra: present({
        cache_creation_input_tokens: usage.cacheWrite,
        absent_is_unknown: lacksCacheCount(usage) || null,
      }),
    });
  }

  *#flush(): Generator<Fields> {
    if (!this.#response) return;
    const { first, message, thinking, calls, results, usage, asides } = this.#response;
    this.#response = undefined;
    yield present({
      ...this.#said(first, "agent", message, isResponse(first) ? outcomeOf(first) : {}),
      model_name: this.#forest.modelOf(usage[0]),
      reasoning_content: thinking.join("\n\n") || null,
      tool_calls: calls,
      observation: present({ results }),
      metrics: this.#metricsOf(usage),
      llm_call_count: usage.length > 1 ? usage.length : null,
    }) as Fields;
    for (const aside of asides) yield this.#aside(aside);
  }
}
