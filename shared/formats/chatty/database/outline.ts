import { asFields, asList, asNumber, asText, type Fields, omit } from "../../../model/json.ts";
import { Level } from "../../../model/level.ts";
import { type Outline, type OutlineEvent, type OutlineStep, ROOT, type StoredRecord } from "../../../model/outline.ts";
import { isFailure, Status, StepFlag, StepKind } from "../../../model/step.ts";
import { cluesIn } from "../rules/stored-clues.ts";
import { stepKindOfTool } from "../tools.ts";
import {
  blocksOf,
  blocksOfType,
  callIdOf,
  isToolMessage,
  looksLikeError,
  milliseconds,
  resultText,
  typeOf,
} from "./messages.ts";
import { LIST_COLUMNS, readConversation } from "./records.ts";
import { DENIAL, kindOf, readItem, statusOf, storedItems } from "./trace-items.ts";
import { type Answer, assignUsage } from "./usage.ts";

const BULKY_COLUMNS = [...LIST_COLUMNS, "token_usage"];

function fromSeconds(value: Fields[string]): number | null {
  const seconds = asNumber(value);
  return seconds && seconds > 0 && seconds < 1e11 ? seconds * 1000 : null;
}

function kindOfMessage(message: Fields): string {
  if (isToolMessage(message)) return message.role === "user" ? "tool result" : "tool call";
  return asText(message.role) || "message";
}

interface TracedCall {
  id: string;
  name: string;
  step: number;
}

/** Gives each traced call to one tool message: by its id or, as old traces have none, by its name and order. */
function claimsOn(traced: TracedCall[]): (id: string, name: string) => number | undefined {
  const byId = Map.groupBy(traced.toReversed(), ({ id }) => id);
  const byName = Map.groupBy(traced.toReversed(), ({ name }) => name);
  const claimed = new Set<TracedCall>();
  const nextOf = (calls: TracedCall[] = []): TracedCall | undefined => {
    while (calls.length > 0 && claimed.has(calls[calls.length - 1])) calls.pop();
    return calls.pop();
  };
  return (id, name) => {
    const call = nextOf(byId.get(id)) ?? nextOf(byName.get(name));
    if (call) claimed.add(call);
    return call?.step;
  };
}

/** Builds the tree of one conversation: exchanges, their messages, and each answer's trace. */
class Outliner {
  readonly events: OutlineEvent[] = [];
  readonly steps: OutlineStep[] = [];
  readonly answers: Answer[] = [];
  readonly #messages: Fields[];
  #exchange = ROOT;
  /** The steps of user messages that have no answer yet, and the tool messages since the last answer. */
  #prompts: number[] = [];
  #toolMessages: number[] = [];

  constructor(messages: Fields[]) {
    this.#messages = messages;
    for (const [event, message] of messages.entries()) {
      this.events.push({
        kind: kindOfMessage(message),
        level: Level.Info,
        time: fromSeconds(message.timestamp),
        step: ROOT,
      });
      if (isToolMessage(message)) this.#toolMessages.push(event);
      else if (message.role === "assistant") this.#addAnswer(event);
      else if (message.role === "user") {
        // A prompt that also carries results goes on with the same turn, whose trace is yet to come.
        if (blocksOfType(message, "toolresult").length === 0)
          this.#foldToolMessages(this.#prompts.at(-1) ?? this.#exchange, []);
        this.#prompts.push(this.#addMessage(event, ROOT, StepFlag.User));
      } else this.#addMessage(event, ROOT, StepFlag.System);
    }
    this.#foldToolMessages(this.#prompts.at(-1) ?? this.#exchange, []);
    for (const prompt of this.#prompts)
      Object.assign(this.steps[prompt], { status: Status.Unfinished, ending: "no answer" });
  }

  #addMessage(event: number, parent: number, flags: number): number {
    this.events[event].step = this.steps.length;
    return this.steps.push({ kind: StepKind.Message, parent, event, status: Status.Ok, flags }) - 1;
  }

  /** The first answer after any number of user messages makes an exchange of them. */
  #startExchange(): void {
    const [first] = this.#prompts;
    const { event } = this.steps[first];
    // The exchange takes its first prompt's place, since a step must come after its parent.
    this.steps.splice(first, 0, {
      kind: StepKind.Turn,
      parent: ROOT,
      event,
      status: Status.Ok,
      flags: StepFlag.UserTurn,
      start: this.events[event].time,
    });
    for (const step of this.steps.slice(first + 1)) step.parent = step.parent >= first ? step.parent + 1 : first;
    for (const later of this.events.slice(event)) if (later.step >= first) later.step++;
    this.#exchange = first;
    this.#prompts = [];
  }

  #addAnswer(event: number): void {
    if (this.#prompts.length > 0) this.#startExchange();
    const message = this.#messages[event];
    const answer = this.#addMessage(event, this.#exchange, StepFlag.Assistant);
    const { time } = this.events[event];
    const durationMs = milliseconds(asFields(message.trace).total_duration);
    this.steps[answer].durationMs = this.events[event].durationMs = durationMs;
    this.answers.push({ step: answer, time });

    const calls: TracedCall[] = [];
    let isInterrupted = false;
    const items = storedItems(message).map(readItem);
    const clues = cluesIn(items);
    for (const [part, item] of items.entries()) {
      const isCall = item.variant === "ToolCall";
      const status = statusOf(item);
      if (isCall) calls.push({ id: asText(item.body.id), name: asText(item.body.tool_name), step: this.steps.length });
      if (isCall && isFailure(status)) this.events[event].level = Level.Error;
      isInterrupted ||= status === Status.Unfinished;
      const name = asText(isCall ? item.body.tool_name : item.variant);
      const ending = item.state === "Cancelled" || item.error === "Cancelled" ? "cancelled" : undefined;
      this.steps.push({
        kind: kindOf(item),
        parent: answer,
        event,
        part,
        name,
        status,
        ending,
        flags: isCall ? StepFlag.ToolCall : 0,
        durationMs: milliseconds(item.body.duration),
        clues: clues[part],
      });
    }
    this.#foldToolMessages(answer, calls);

    const exchange = this.steps[this.#exchange];
    if (!exchange) return;
    const elapsed = time !== null && exchange.start ? time - exchange.start : -1;
    exchange.durationMs = elapsed >= 0 ? Math.max(elapsed, durationMs ?? 0) : durationMs;
    if (isInterrupted) Object.assign(exchange, { status: Status.Unfinished, ending: "interrupted" });
  }

  /** Files tool messages under their calls. A call that the trace lacks gets a step of its own. */
  #foldToolMessages(parent: number, traced: TracedCall[]): void {
    const claim = claimsOn(traced);
    const stepOfCall = new Map<string, number>();
    const untraced = new Set<number>();
    for (const event of this.#toolMessages) {
      const message = this.#messages[event];
      const owners: number[] = [];
      for (const [part, block] of blocksOf(message).entries()) {
        if (typeOf(block) !== "toolcall") continue;
        const name = asText(asFields(block.function).name);
        let step = claim(callIdOf(block), name);
        if (step === undefined) {
          step =
            this.steps.push({
              kind: stepKindOfTool(name),
              parent,
              event,
              part,
              name,
              status: Status.Unfinished,
              flags: StepFlag.ToolCall,
            }) - 1;
          untraced.add(step);
        }
        stepOfCall.set(callIdOf(block), step);
        owners.push(step);
      }
      for (const block of blocksOfType(message, "toolresult")) {
        const step = stepOfCall.get(callIdOf(block));
        if (step === undefined) continue;
        owners.push(step);
        if (!untraced.has(step)) continue;
        this.steps[step].status = DENIAL.test(resultText(block))
          ? Status.Refused
          : looksLikeError(block)
            ? Status.Failed
            : Status.Ok;
        if (isFailure(this.steps[step].status)) this.events[event].level = Level.Error;
      }
      this.events[event].step = owners[0] ?? parent;
    }
    this.#toolMessages = [];
  }
}

export function outlineOf(row: Fields): { outline: Outline; records: StoredRecord[] } {
  const { columns, records } = readConversation(row);
  const messages = records.filter(({ damagedText }) => damagedText === undefined).map(({ fields }) => fields);
  const { events, steps, answers } = new Outliner(messages);
  const updated = fromSeconds(row.updated_at);
  while (events.length < records.length)
    events.push({ kind: "damaged", level: Level.Unknown, time: updated, step: ROOT, isDamaged: true });
  const tokenUsage = asFields(columns.token_usage);
  const models = new Set(
    asList(tokenUsage.message_usages).map((entry) => asText(asFields(asFields(entry).model).model_id)),
  );
  const outline = {
    id: asText(row.id),
    header: { ...omit(columns, BULKY_COLUMNS), models: [...models].filter(Boolean) },
    start: fromSeconds(row.created_at),
    updated,
    events,
    steps,
    usage: assignUsage(tokenUsage, answers),
  };
  return { outline, records };
}
