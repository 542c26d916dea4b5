import type { EventIndex } from "../../model/event-index.ts";
import { known, Status, StepFlag, StepKind } from "../../model/step.ts";
import { NO_STEP, type StepIndex } from "../../model/tables.ts";
import { CUT_OFF } from "../transcript/rules/output-cut.ts";
import { inclusiveUsage, PROMPT } from "../transcript/thread.ts";
import { Has, RequestedTable, Role, SignalTable } from "./fold.ts";
import { type SpanNode, spanTree } from "./span-tree.ts";

// A step's `part` is one more than the row that holds the rest of its words: a response's text, or the request for a
// call. A call that is known only from its request has the position of that instead.

/** The nodes that have one below them that passes a test. */
function above(nodes: SpanNode[], test: (at: number) => boolean): Set<SpanNode> {
  const found = new Set<SpanNode>();
  for (const node of nodes.toReversed()) if (node.parent && (test(node.at) || found.has(node))) found.add(node.parent);
  return found;
}

class Linker {
  readonly #index: EventIndex;
  readonly #signals: SignalTable;
  readonly #requested: RequestedTable;
  readonly #requestsBySignal: Map<number, number[]>;
  /** Two instrumentations may report one response side by side. */
  readonly #countedResponses = new Set<number>();

  constructor(folded: EventIndex, index: EventIndex) {
    this.#index = index;
    this.#signals = folded.ownTable(SignalTable);
    this.#requested = folded.ownTable(RequestedTable);
    this.#requestsBySignal = Map.groupBy(Array(this.#requested.length).keys(), (call) => this.#requested.signal[call]);
  }

  linkAll(): void {
    const signals = this.#signals;
    for (const [trace, members] of Map.groupBy(Array(signals.length).keys(), (at) => signals.trace[at])) {
      const isLoose = (at: number): boolean => trace === 0 && !(signals.has[at] & Has.Span);
      for (const at of members) if (isLoose(at) && signals.conversation[at] !== 0) this.#file(at, this.#home([at], 0));
      const linked = members.filter((at) => !isLoose(at));
      if (linked.length > 0) this.#linkTrace(linked, trace);
    }
    // Nothing has seen these steps yet, so filing rows out of order revised nothing.
    this.#index.revisions.length = 0;
  }

  #home(members: number[], trace: number): StepIndex {
    const { conversation, row } = this.#signals;
    const named = members.find((at) => conversation[at] !== 0);
    const home = this.#index.conversation(named === undefined ? trace : conversation[named], row[members[0]]);
    this.#cover(home, members);
    return home;
  }

  #startOf = (at: number): number => this.#index.events.time[this.#signals.row[at]];

  /** Widens a step's time to that of these signals. */
  #cover(step: StepIndex, members: number[]): void {
    const { start, durationMs } = this.#index.steps;
    for (const at of members) {
      const from = this.#startOf(at);
      if (Number.isNaN(from)) continue;
      const end = Math.max(from + (this.#signals.durationMs[at] || 0), start[step] + durationMs[step] || 0);
      start[step] = Math.min(from, start[step] || from);
      durationMs[step] = Math.round((end - start[step]) * 1000) / 1000;
    }
  }

  #file(at: number, step: StepIndex): void {
    this.#index.attach(this.#signals.row[at], step);
  }

  #linkTrace(members: number[], trace: number): void {
    const { role, has } = this.#signals;
    const { nodes, strays } = spanTree(this.#signals, members, this.#startOf);
    const home = this.#home(members, trace);
    const isTurn = nodes.some(({ at }) => role[at] !== Role.None) && !(has[nodes[0].at] & Has.NoTurn);
    const turn = isTurn ? this.#openTurn(home, nodes) : home;
    const wrappers = above(nodes, (at) => role[at] === Role.Model);
    const summing = above(nodes, (at) => (has[at] & Has.Usage) !== 0);
    const steps = new Map<SpanNode | undefined, StepIndex>([[undefined, turn]]);
    const delegated = new Set<SpanNode | undefined>();
    for (const node of nodes) {
      const { at, parent } = node;
      const isDelegated = delegated.has(parent);
      if (isDelegated || role[at] === Role.Agent || role[at] === Role.Tool) delegated.add(node);
      // A model span around a tool's own model calls is no wrapper of them, but nothing tells the two apart.
      const kind =
        role[at] === Role.Model && !wrappers.has(node)
          ? StepKind.Request
          : role[at] === Role.Tool
            ? StepKind.Tool
            : role[at] === Role.Agent && isDelegated
              ? StepKind.Subagent
              : StepKind.Span;
      steps.set(node, this.#openSpan(node, kind, steps.get(parent) ?? turn));
      if (!summing.has(node)) this.#count(at, steps.get(node) ?? turn);
    }
    for (const at of strays) this.#file(at, turn);
    this.#joinRequests(nodes, steps);
  }

  #openTurn(home: StepIndex, nodes: SpanNode[]): StepIndex {
    const index = this.#index;
    const { row, has, role } = this.#signals;
    const prompts = nodes.map(({ at, others }) => [at, ...others].findLast((one) => has[one] & Has.Prompt));
    const [first] = nodes.filter(({ at }) => role[at] !== Role.None);
    const flags = PROMPT | (has[first.at] & Has.Abandoned ? StepFlag.Abandoned : 0);
    const turn = index.open(StepKind.Turn, home, row[prompts.find((at) => at !== undefined) ?? first.at], 0, flags);
    index.settle(turn, index.events.status[row[first.at]] as Status);
    this.#cover(
      turn,
      nodes.map(({ at }) => at),
    );
    return turn;
  }

  #openSpan({ at, others, flags }: SpanNode, kind: StepKind, parent: StepIndex): StepIndex {
    const index = this.#index;
    const { row, name, model, has, durationMs } = this.#signals;
    const isCall = kind === StepKind.Tool && !(has[at] & Has.NoCall);
    const own = kind === StepKind.Request ? StepFlag.Assistant : isCall ? StepFlag.ToolCall : 0;
    const step = index.open(kind, parent, row[at], (kind === StepKind.Request && model[at]) || name[at], flags | own);
    index.settle(
      step,
      index.events.status[row[at]] as Status,
      kind === StepKind.Request && has[at] & Has.CutOff ? CUT_OFF : "",
    );
    index.steps.durationMs[step] = durationMs[at];
    for (const other of others) this.#file(other, step);
    const answer = kind === StepKind.Request ? [at, ...others].find((one) => has[one] & Has.Answer) : undefined;
    if (answer !== undefined) index.steps.part[step] = row[answer] + 1;
    return step;
  }

  #count(at: number, step: StepIndex): void {
    const { has, key, model, input, cacheRead, cacheWrite, output, costUsd } = this.#signals;
    if (!(has[at] & Has.Usage) || this.#countedResponses.has(key[at])) return;
    if (!Number.isNaN(key[at])) this.#countedResponses.add(key[at]);
    const { usage, steps } = this.#index;
    const follows = usage.length > 0 && steps.parent[usage.step[usage.length - 1]] === steps.parent[step];
    const used = {
      ...inclusiveUsage(input[at], cacheRead[at], cacheWrite[at], output[at], (has[at] & Has.ExactCounts) !== 0),
      costUsd: known(costUsd[at]),
      model: model[at],
    };
    this.#index.addUsage(step, used, follows ? usage.ordinal[usage.length - 1] + 1 : 1);
  }

  /** Tool spans find their requests by id, or else by name and order. With no tool spans, the requests are the calls. */
  #joinRequests(nodes: SpanNode[], steps: Map<SpanNode | undefined, StepIndex>): void {
    const index = this.#index;
    const signals = this.#signals;
    const { key, name, signal, position } = this.#requested;
    const tools = nodes.filter(({ at }) => signals.role[at] === Role.Tool);
    const byId = new Map(
      tools.flatMap((tool) => (Number.isNaN(signals.key[tool.at]) ? [] : [[signals.key[tool.at], tool]])),
    );
    const byName = Map.groupBy(
      tools.filter(({ at }) => Number.isNaN(signals.key[at])).reverse(),
      ({ at }) => signals.name[at],
    );
    const seen = new Set<number>();
    for (const node of nodes) {
      const logs = node.others.filter((at) => !(signals.has[at] & Has.Span));
      for (const call of [node.at, ...logs].flatMap((at) => this.#requestsBySignal.get(at) ?? [])) {
        const step = steps.get(node) ?? NO_STEP;
        // A wrapper repeats the requests of the span within it.
        if (seen.has(key[call]) || index.steps.kind[step] !== StepKind.Request) continue;
        if (!Number.isNaN(key[call])) seen.add(key[call]);
        const row = signals.row[signal[call]];
        const tool = byId.get(key[call]) ?? byName.get(name[call])?.pop();
        if (tool) index.steps.part[steps.get(tool) ?? NO_STEP] = row + 1;
        if (tools.length > 0) continue;
        const requested = index.open(StepKind.Tool, step, row, name[call], StepFlag.ToolCall);
        index.settle(requested, Status.Unknown, REQUESTED);
        index.steps.part[requested] = position[call];
        index.attach(row, step);
      }
    }
  }
}

/** The ending of a call that has no span. */
export const REQUESTED = "requested";

export function link(folded: EventIndex, index: EventIndex): void {
  new Linker(folded, index).linkAll();
}
