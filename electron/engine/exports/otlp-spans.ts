import { hash } from "node:crypto";
import { asText, printJson } from "../../../shared/model/json.ts";
import { isFailure, STATUS_NAMES, STEP_KIND_NAMES, Status, StepFlag, StepKind } from "../../../shared/model/step.ts";
import type { StepView } from "../../../shared/model/step-view.ts";
import { isCall } from "../../../shared/model/totals.ts";
import { DAY_MS, hasDate } from "../../../shared/model/units.ts";
import type { Reader } from "../pages/reader.ts";
import type { Forest } from "./forest.ts";
import {
  callOf,
  describeStep,
  errorOf,
  isResponse,
  lacksCacheCount,
  recordedCost,
  textOf,
  thinkingOf,
  wholePrompt,
} from "./step-content.ts";

export type Attributes = Record<string, string | number | boolean | null | undefined>;

export interface Span {
  traceId: string;
  spanId: string;
  parentSpanId: string | undefined;
  name: string;
  isModelCall: boolean;
  /** In milliseconds. */
  start: number;
  end: number;
  attributes: Attributes;
  status: Status;
  error: string;
}

/** What a step is, apart from where and when. */
type Content = Pick<Span, "name" | "attributes"> & Partial<Pick<Span, "isModelCall" | "error">>;

function messages(role: string, text: string | undefined, thinking: string[] = []): string | undefined {
  const parts = [
    ...thinking.map((content) => ({ type: "reasoning", content })),
    ...(text ? [{ type: "text", content: text }] : []),
  ];
  return parts.length > 0 ? printJson([{ role, parts }]) : undefined;
}

function isPartOfAnswer(step: StepView): boolean {
  const hasRole = step.has(StepFlag.User | StepFlag.Assistant | StepFlag.System);
  return step.kind === StepKind.Thinking || (step.kind === StepKind.Message && !hasRole);
}

/** Makes the spans of one conversation: a trace for each user turn, and one for each step outside any. */
export class SpanMaker {
  readonly #forest: Forest;
  readonly #reader: Reader;
  readonly #conversation: StepView;
  readonly #id: string;
  readonly #now: number;
  /** Where a step with no time of its own is put. */
  #clock: number;
  #spans = 0;
  /** The turn's prompt, until a model call has been given it. */
  #prompt: string | undefined;

  constructor(forest: Forest, conversation: StepView, now: number) {
    this.#forest = forest;
    this.#reader = forest.reader;
    this.#conversation = conversation;
    this.#id = conversation.name || "none";
    this.#now = now;
    this.#clock = now;
  }

  *spans(): Generator<Span> {
    const conversation = this.#conversation;
    const children = this.#forest.childrenOf(conversation);
    const own = this.#forest.usageOf(conversation);
    this.#clock = this.#startOf(conversation);
    for (const child of children) yield* this.#visit(child, undefined);
    if (own.length === 0 && children.length > 0) return;
    const span = this.#span(conversation, undefined, { name: "conversation", attributes: {} });
    yield span;
    yield* this.#modelCalls(span, own);
  }

  *#visit(step: StepView, parent: Span | undefined): Generator<Span> {
    const usage = this.#forest.usageOf(step);
    const children = this.#forest.childrenOf(step);
    const isOneCall = usage.length <= 1 && (isResponse(step) || (step.kind === StepKind.Phase && usage.length === 1));
    const content = isOneCall ? this.#modelCall(step, usage[0], children) : this.#contentOf(step);
    const span = this.#span(step, step.has(StepFlag.UserTurn) ? undefined : parent, content);
    yield span;
    this.#clock = span.start;
    if (!isOneCall) yield* this.#modelCalls(span, usage, step);
    // Readers count a span's tokens only if none below it has any, so a model call's tools stand beside it.
    const owner = isOneCall ? (parent ?? span) : span;
    for (const child of children) if (!isOneCall || !isPartOfAnswer(child)) yield* this.#visit(child, owner);
    this.#clock = Math.max(this.#clock, span.end);
  }

  /** Of requests that are known only by what they used. The last of them gave the answer. */
  *#modelCalls(parent: Span, entries: number[], answer?: StepView): Generator<Span> {
    for (const entry of entries)
      yield this.#span(undefined, parent, this.#modelCall(entry === entries.at(-1) ? answer : undefined, entry, []));
  }

  #modelCall(step: StepView | undefined, entry: number | undefined, children: StepView[]): Content {
    const usage = this.#forest.sum(entry === undefined ? [] : [entry]);
    const model = this.#forest.modelOf(entry);
    const thinking = children
      .filter(({ kind }) => kind === StepKind.Thinking)
      .map((one) => thinkingOf(this.#reader, one));
    const prompt = this.#prompt;
    this.#prompt = undefined;
    return {
      name: model ? `chat ${model}` : "chat",
      isModelCall: true,
      error: step && errorOf(this.#reader, step),
      attributes: {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": model,
        "gen_ai.input.messages": prompt,
        "gen_ai.output.messages": messages("assistant", step && textOf(this.#reader, step, "assistant"), thinking),
        "gen_ai.usage.input_tokens": wholePrompt(usage),
        "gen_ai.usage.output_tokens": usage.output,
        "gen_ai.usage.cache_read.input_tokens": usage.cacheRead,
        "gen_ai.usage.cache_creation.input_tokens": usage.cacheWrite,
        "gen_ai.usage.cost": recordedCost(usage),
        "turnscope.absent_is_unknown": lacksCacheCount(usage) || null,
      },
    };
  }

  #contentOf(step: StepView): Content {
    const reader = this.#reader;
    if (isCall(reader.index.steps, step.step)) {
      const { id, name, args, output, error } = callOf(reader, step);
      const attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": id,
        "gen_ai.tool.call.arguments": asText(args) || null,
        "gen_ai.tool.call.result": output || null,
        "turnscope.call_not_logged": !step.has(StepFlag.ToolCall) || null,
      };
      return { name: `execute_tool ${name}`, attributes, error };
    }
    const output = messages("assistant", textOf(reader, step, "assistant"));
    if (step.kind === StepKind.Subagent || step.has(StepFlag.UserTurn)) {
      const name = step.kind === StepKind.Subagent ? step.name || "sub-agent" : reader.format.name;
      const prompt = this.#forest.promptOf(step);
      this.#prompt = messages("user", prompt && textOf(reader, prompt, "user"));
      const attributes = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": name,
        "gen_ai.input.messages": this.#prompt,
        "gen_ai.output.messages": output,
      };
      return { name: `invoke_agent ${name}`, attributes };
    }
    const said =
      step.kind === StepKind.Thinking
        ? thinkingOf(reader, step)
        : (textOf(reader, step, "user") ?? textOf(reader, step, "system"));
    return {
      name: reader.conversations.label(step).name,
      attributes: {
        "turnscope.kind": STEP_KIND_NAMES[step.kind],
        "turnscope.text": said ?? describeStep(reader, step),
      },
    };
  }

  /** A time of day is put on the day before the export. */
  #startOf(step: StepView | undefined): number {
    const start = step ? this.#reader.index.steps.start[step.step] : Number.NaN;
    if (Number.isNaN(start)) return this.#clock;
    return hasDate(start) ? start : this.#now - (this.#now % DAY_MS) - DAY_MS + start;
  }

  #span(step: StepView | undefined, parent: Span | undefined, content: Content): Span {
    const { steps } = this.#reader.index;
    const start = this.#startOf(step);
    const durationMs = step?.durationMs ?? null;
    const status = step?.status ?? Status.Ok;
    // Ids follow from the source, so that a backend that is given an export twice can tell.
    const seed = `${this.#id} ${steps.start[this.#conversation.step]} ${this.#conversation.firstRow} ${++this.#spans}`;
    const id = hash("sha256", seed);
    return {
      traceId: parent?.traceId ?? id.slice(16, 48),
      spanId: id.slice(0, 16),
      parentSpanId: parent?.spanId,
      name: content.name,
      isModelCall: content.isModelCall ?? false,
      start,
      end: start + Math.max(0, durationMs ?? 0),
      status,
      error: content.error ?? "",
      attributes: {
        ...content.attributes,
        "gen_ai.conversation.id": this.#id,
        "error.type": isFailure(status) ? STATUS_NAMES[status] : null,
        "turnscope.status": status === Status.Ok ? null : STATUS_NAMES[status],
        "turnscope.ending": step?.ending || null,
        "turnscope.start_made_up": !(step && hasDate(steps.start[step.step])) || null,
        "turnscope.duration_unknown": durationMs === null || null,
        "turnscope.starts_turn": parent || step?.has(StepFlag.UserTurn) ? null : false,
        "turnscope.abandoned": step?.has(StepFlag.Abandoned) || null,
        "turnscope.inferred": step?.has(StepFlag.Inferred) || null,
      },
    };
  }
}
