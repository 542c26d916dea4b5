import type { EventIndex } from "../../model/event-index.ts";
import { Status, StepFlag, StepKind } from "../../model/step.ts";
import type { StepIndex } from "../../model/tables.ts";
import { Has, RequestedTable, Role, SignalTable } from "./fold.ts";
import type { SpanNode } from "./span-tree.ts";

/** The ending of a call that has no span. */
export const REQUESTED = "requested";

interface Request {
  /** Its entry in the table of requested calls. */
  call: number;
  row: number;
  response: StepIndex;
}

/** The tool calls that models asked for. */
export class Requests {
  readonly #index: EventIndex;
  readonly #signals: SignalTable;
  readonly #requested: RequestedTable;
  readonly #bySignal: Map<number, number[]>;

  constructor(folded: EventIndex, index: EventIndex) {
    this.#index = index;
    this.#signals = folded.ownTable(SignalTable);
    this.#requested = folded.ownTable(RequestedTable);
    this.#bySignal = Map.groupBy(Array(this.#requested.length).keys(), (call) => this.#requested.signal[call]);
  }

  /** In a trace with no tool spans, the requests are the calls. */
  join(nodes: SpanNode[]): void {
    const tools = nodes.filter(({ at }) => this.#signals.role[at] === Role.Tool);
    if (tools.length > 0) this.#pair(this.#within(nodes), tools);
    else for (const request of this.#within(nodes)) this.#addCall(request);
  }

  /** Each id once, since two instrumentations may report one response. */
  *#within(nodes: SpanNode[]): Generator<Request> {
    const { has, row } = this.#signals;
    const { key, signal } = this.#requested;
    const seen = new Set<number>();
    for (const { at, others, step } of nodes) {
      if (this.#index.steps.kind[step] !== StepKind.Request) continue;
      const logs = others.filter((other) => !(has[other] & Has.Span));
      for (const call of [at, ...logs].flatMap((own) => this.#bySignal.get(own) ?? [])) {
        if (seen.has(key[call])) continue;
        if (!Number.isNaN(key[call])) seen.add(key[call]);
        yield { call, row: row[signal[call]], response: step };
      }
    }
  }

  /** By id, or else by name and order. */
  #pair(requests: Iterable<Request>, tools: SpanNode[]): void {
    const { key, name } = this.#signals;
    const hasId = ({ at }: SpanNode): boolean => !Number.isNaN(key[at]);
    const byId = new Map(tools.filter(hasId).map((tool) => [key[tool.at], tool]));
    const byName = Map.groupBy(tools.filter((tool) => !hasId(tool)).reverse(), ({ at }) => name[at]);
    for (const { call, row } of requests) {
      const tool = byId.get(this.#requested.key[call]) ?? byName.get(this.#requested.name[call])?.pop();
      if (tool) this.#index.steps.part[tool.step] = row + 1;
    }
  }

  #addCall({ call, row, response }: Request): void {
    const index = this.#index;
    const step = index.open(StepKind.Tool, response, row, this.#requested.name[call], StepFlag.ToolCall);
    index.settle(step, Status.Unknown, REQUESTED);
    index.steps.part[step] = this.#requested.position[call];
    index.attach(row, response);
  }
}
