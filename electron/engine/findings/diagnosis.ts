import type { EventIndex } from "../../../shared/model/event-index.ts";
import { NO_STEP, type Row, type StepIndex } from "../../../shared/model/tables.ts";
import { type Evidence, type Occurrence, type Rule, SEVERITIES } from "../../../shared/rules/rule.ts";

export interface Finding {
  rule: Rule;
  occurrences: Occurrence[];
}

/** The findings at each row, or at each step. There may be millions, so they are chained in flat arrays. */
class Places {
  /** For each place, one more than its latest entry. */
  readonly #latest: Uint32Array;
  readonly #earlier: number[] = [];
  readonly #findings: Finding[] = [];
  readonly #occurrences: Occurrence[] = [];

  constructor(count: number) {
    this.#latest = new Uint32Array(count);
  }

  add(place: number, finding: Finding, occurrence: Occurrence): void {
    const latest = this.#latest[place];
    if (latest > 0 && this.#findings[latest - 1].rule === finding.rule) return;
    this.#findings.push(finding);
    this.#occurrences.push(occurrence);
    this.#latest[place] = this.#earlier.push(latest);
  }

  /** Each has only the occurrence at this place, so that it is put into words with this place's values. */
  at(place: number): Finding[] {
    const found = new Map<Rule, Finding>();
    for (let entry = this.#latest[place] ?? 0; entry > 0; entry = this.#earlier[entry - 1]) {
      const { rule } = this.#findings[entry - 1];
      found.set(rule, { rule, occurrences: [this.#occurrences[entry - 1]] });
    }
    return [...found.values()].reverse();
  }
}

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
    return this.#placed().rows.at(row);
  }

  atStep(step: StepIndex): Finding[] {
    return this.#placed().steps.at(step);
  }

  #placed(): { rows: Places; steps: Places } {
    if (this.#places) return this.#places;
    const { events, steps } = this.index;
    const places = { rows: new Places(events.length), steps: new Places(steps.length) };
    const place = ({ row, step = events.step[row] }: Evidence, finding: Finding, occurrence: Occurrence): void => {
      places.rows.add(row, finding, occurrence);
      if (step !== NO_STEP && steps.conversation[step] !== step) places.steps.add(step, finding, occurrence);
    };
    for (const finding of this.findings) {
      for (const occurrence of finding.occurrences) {
        place(occurrence, finding, occurrence);
        for (const evidence of occurrence.more ?? []) place(evidence, finding, occurrence);
      }
    }
    this.#places = places;
    return places;
  }
}
