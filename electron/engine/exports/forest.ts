import { StepFlag, StepKind } from "../../../shared/model/step.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { sumUsage, type UsageTotals } from "../../../shared/model/totals.ts";
import { sortByStart } from "../../../shared/model/trace.ts";
import type { Reader } from "../pages/reader.ts";

/** The members of each owner, chained in flat arrays. */
class Members {
  /** These hold one more than a member, so that 0 is none. */
  readonly #first: Uint32Array;
  readonly #next: Uint32Array;

  constructor(ownerOf: Uint32Array, members: number, owners: number) {
    this.#first = new Uint32Array(owners);
    this.#next = new Uint32Array(members);
    for (let member = members - 1; member >= 0; member--) {
      this.#next[member] = this.#first[ownerOf[member]];
      this.#first[ownerOf[member]] = member + 1;
    }
  }

  of(owner: number): number[] {
    const members: number[] = [];
    for (let link = this.#first[owner]; link > 0; link = this.#next[link - 1]) members.push(link - 1);
    return members;
  }
}

/** The trees of all conversations, and what each step used. A `Trace` would cost a pass over the source for each. */
export class Forest {
  readonly reader: Reader;
  readonly #children: Members;
  readonly #usage: Members;

  constructor(reader: Reader) {
    const { steps, usage } = reader.index;
    this.reader = reader;
    this.#children = new Members(steps.parent, steps.length, steps.length);
    this.#usage = new Members(usage.step, usage.length, steps.length);
  }

  /** In reading order. A sub-agent's conversation is one of its own, and no child. */
  childrenOf(parent: StepView): StepView[] {
    const { kind, start } = this.reader.index.steps;
    const children = this.#children.of(parent.step).filter((child) => kind[child] !== StepKind.Conversation);
    if (parent.kind !== StepKind.Conversation) sortByStart(children, start);
    const seen: number[] = [];
    return children.map((child) => {
      seen[kind[child]] = (seen[kind[child]] ?? 0) + 1;
      return new StepView(this.reader, child, seen[kind[child]]);
    });
  }

  /** One for each model request that the step itself made. */
  usageOf({ step }: StepView): number[] {
    return this.#usage.of(step);
  }

  sum(entries: readonly number[]): UsageTotals {
    return sumUsage(this.reader.index.usage, entries);
  }

  modelOf(entry: number | undefined): string | undefined {
    const { usage, symbols } = this.reader.index;
    return (entry !== undefined && this.reader.text(symbols.texts[usage.model[entry]])) || undefined;
  }

  /** The prompt that began a user turn: the turn itself, or its first message. */
  promptOf(turn: StepView): StepView | undefined {
    return turn.has(StepFlag.User) ? turn : this.childrenOf(turn).find((child) => child.has(StepFlag.User));
  }
}
