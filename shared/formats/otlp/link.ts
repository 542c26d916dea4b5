import type { EventIndex } from "../../model/event-index.ts";
import { known, type Status, StepFlag, StepKind } from "../../model/step.ts";
import type { StepIndex } from "../../model/tables.ts";
import { CUT_OFF } from "../transcript/rules/output-cut.ts";
import { inclusiveUsage, PROMPT } from "../transcript/thread.ts";
import { Has, Role, SignalTable } from "./fold.ts";
import { Requests } from "./requests.ts";
import { type SpanNode, spanTree } from "./span-tree.ts";

// A step's `part` is one more than the row that holds the rest of its words: a response's text, or the request for a
// call. A call that is known only from its request has the position of that instead.

/** The nodes that have one below them that passes a test. */
function above(nodes: SpanNode[], test: (at: number) => boolean): Set<SpanNode> {
  const found = new Set<SpanNode>();
  for (const node of nodes.toReversed()) if (node.parent && (test(node.at) || found.has(node))) found.add(node.parent);
  return found;
}

/** Of model spans within one another, the innermost is the request. An agent is a sub-agent below an agent or a tool. */
function kindsOf(nodes: SpanNode[], { role }: SignalTable): StepKind[] {
  const wrappers = above(nodes, (at) => role[at] === Role.Model);
  const delegated = new Set<SpanNode | undefined>();
  return nodes.map((node) => {
    const own = role[node.at];
    const isDelegated = delegated.has(node.parent);
    if (isDelegated || own === Role.Agent || own === Role.Tool) delegated.add(node);
    if (own === Role.Tool) return StepKind.Tool;
    if (own === Role.Model && !wrappers.has(node)) return StepKind.Request;
    return own === Role.Agent && isDelegated ? StepKind.Subagent : StepKind.Span;
  });
}

class Linker {
  readonly #index: EventIndex;
  readonly #signals: SignalTable;
  readonly #requests: Requests;
  /** Two instrumentations may report one response side by side. */
  readonly #countedResponses = new Set<number>();

  constructor(folded: EventIndex, index: EventIndex) {
    this.#index = index;
    this.#signals = folded.ownTable(SignalTable);
    this.#requests = new Requests(folded, index);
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
    const kinds = kindsOf(nodes, this.#signals);
    const summing = above(nodes, (at) => (has[at] & Has.Usage) !== 0);
    for (const [position, node] of nodes.entries()) {
      node.step = this.#openSpan(node, kinds[position], node.parent?.step ?? turn);
      if (kinds[position] === StepKind.Request) this.#markResponse(node);
      if (!summing.has(node)) this.#count(node);
    }
    for (const at of strays) this.#file(at, turn);
    this.#requests.join(nodes);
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
    const { row, name, has, durationMs } = this.#signals;
    const isCall = kind === StepKind.Tool && !(has[at] & Has.NoCall);
    const step = index.open(kind, parent, row[at], name[at], flags | (isCall ? StepFlag.ToolCall : 0));
    index.settle(step, index.events.status[row[at]] as Status);
    index.steps.durationMs[step] = durationMs[at];
    for (const other of others) this.#file(other, step);
    return step;
  }

  #markResponse({ at, others, step }: SpanNode): void {
    const { steps, symbols } = this.#index;
    const { row, model, has } = this.#signals;
    const answer = [at, ...others].find((one) => has[one] & Has.Answer);
    steps.flags[step] |= StepFlag.Assistant;
    if (model[at] !== 0) steps.name[step] = model[at];
    if (has[at] & Has.CutOff) steps.ending[step] = symbols.idOf(CUT_OFF);
    if (answer !== undefined) steps.part[step] = row[answer] + 1;
  }

  #count({ at, step }: SpanNode): void {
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
}

export function link(folded: EventIndex, index: EventIndex): void {
  new Linker(folded, index).linkAll();
}
