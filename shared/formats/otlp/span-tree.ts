import { StepFlag } from "../../model/step.ts";
import { NO_STEP, type StepIndex } from "../../model/tables.ts";
import { Has, type SignalTable } from "./fold.ts";

/** A tree is drawn to this depth, and deeper spans are hung there. */
const MAX_DEPTH = 200;

export interface SpanNode {
  /** Its entry in the table of signals. */
  at: number;
  parent: SpanNode | undefined;
  children: SpanNode[];
  /** Log records that name it, and repeats of it. */
  others: number[];
  flags: number;
  depth: number;
  /** The step that is made of it. */
  step: StepIndex;
}

interface SpanTree {
  /** Parents before their children, and siblings in order of start. */
  nodes: SpanNode[];
  /** Log records that name no span of the trace. */
  strays: number[];
}

/** Every span of one trace gets a place, whatever it says of its parent. */
export function spanTree(signals: SignalTable, members: number[], startOf: (at: number) => number): SpanTree {
  const byId = new Map<number, SpanNode>();
  const all: SpanNode[] = [];
  const others: number[] = [];
  for (const at of members) {
    if (!(signals.has[at] & Has.Span) || byId.has(signals.span[at])) others.push(at);
    else {
      all.push({ at, parent: undefined, children: [], others: [], flags: 0, depth: -1, step: NO_STEP });
      if (!Number.isNaN(signals.span[at])) byId.set(signals.span[at], all[all.length - 1]);
    }
  }
  const strays: number[] = [];
  for (const at of others) (byId.get(signals.span[at])?.others ?? strays).push(at);
  all.sort((a, b) => startOf(a.at) - startOf(b.at) || 0);
  for (const node of all) {
    node.parent = byId.get(signals.parent[node.at]);
    node.parent?.children.push(node);
    if (!node.parent && !Number.isNaN(signals.parent[node.at])) node.flags = StepFlag.Orphan;
  }

  const nodes: SpanNode[] = [];
  const placeFrom = (root: SpanNode): void => {
    for (const pending = [root]; pending.length > 0; ) {
      const node = pending.pop() as SpanNode;
      if (node.parent?.depth === MAX_DEPTH)
        Object.assign(node, { parent: node.parent.parent, flags: StepFlag.Inferred });
      node.depth = (node.parent?.depth ?? -1) + 1;
      nodes.push(node);
      for (const child of node.children.toReversed()) if (child.depth < 0) pending.push(child);
    }
  };
  for (const node of all) if (!node.parent && node.depth < 0) placeFrom(node);
  // What is left hangs from a circle, which is cut at the first span that is met twice on the way up.
  for (const node of all) {
    if (node.depth >= 0) continue;
    let above = node;
    for (const passed = new Set<SpanNode>(); !passed.has(above); above = above.parent as SpanNode) passed.add(above);
    placeFrom(Object.assign(above, { parent: undefined, flags: StepFlag.Circular }));
  }
  return { nodes, strays };
}
