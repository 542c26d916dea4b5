import type { EventIndex } from "../../../shared/model/event-index.ts";
import { NO_STEP, type Row, type StepIndex } from "../../../shared/model/tables.ts";
import { type Evidence, type Occurrence, type Rule, SEVERITIES } from "../../../shared/rules/rule.ts";

export interface Finding {
  rule: Rule;
  occurrences: Occurrence[];
}

export function* evidenceOf({ occurrences }: Finding): Generator<Evidence> {
  for (const occurrence of occurrences) {
    yield occurrence;
    yield* occurrence.more ?? [];
  }
}

/** A finding with one occurrence first, so that it is put into words with the values of the place it is shown at. */
export function seenAt({ rule, occurrences }: Finding, occurrence: Occurrence): Finding {
  return { rule, occurrences: occurrences[0] === occurrence ? occurrences : [occurrence] };
}

type Places = Map<number, Finding[]>;

/** What the rules found in one index at one moment, gravest first. */
export class Diagnosis {
  readonly index: EventIndex;
  readonly findings: readonly Finding[];
  #places: { rows: Places; steps: Places } | undefined;

  constructor(index: EventIndex, findings: Finding[]) {
    const rank = ({ rule }: Finding): number => SEVERITIES.indexOf(rule.severity);
    this.index = index;
    this.findings = findings.sort((a, b) => rank(b) - rank(a) || a.occurrences[0].row - b.occurrences[0].row);
  }

  atRow(row: Row): Finding[] {
    return this.#placed().rows.get(row) ?? [];
  }

  atStep(step: StepIndex): Finding[] {
    return this.#placed().steps.get(step) ?? [];
  }

  #placed(): { rows: Places; steps: Places } {
    if (this.#places) return this.#places;
    const { events, steps } = this.index;
    const places = { rows: new Map(), steps: new Map() };
    const place = (among: Places, at: number, finding: Finding): void => {
      const there = among.get(at);
      if (!there) among.set(at, [finding]);
      else if (there.every(({ rule }) => rule !== finding.rule)) there.push(finding);
    };
    for (const finding of this.findings) {
      for (const occurrence of finding.occurrences) {
        const seen = seenAt(finding, occurrence);
        for (const { row, step = events.step[row] } of [occurrence, ...(occurrence.more ?? [])]) {
          place(places.rows, row, seen);
          if (step !== NO_STEP && steps.conversation[step] !== step) place(places.steps, step, seen);
        }
      }
    }
    this.#places = places;
    return places;
  }
}
