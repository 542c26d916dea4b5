import { placeName } from "../../../shared/findings.ts";
import { muted, phraseText, type Words } from "../../../shared/model/phrase.ts";
import { isFailure, Status } from "../../../shared/model/step.ts";
import type { StepIndex } from "../../../shared/model/tables.ts";
import { shortened } from "../../../shared/model/text.ts";
import type { Trace } from "../../../shared/model/trace.ts";
import { formatDuration, plural } from "../../../shared/model/units.ts";
import { SEVERITY_TONES } from "../../../shared/rules/rule.ts";
import { evidencePlace } from "../pages/findings.ts";
import type { Reader } from "../pages/reader.ts";
import { stepRow } from "../pages/traces.ts";

const MAX_SUMMARY_LENGTH = 120;
/** How many steps before and after one of interest are its surroundings. */
const NEARBY_STEPS = 4;

export interface TreeRow {
  depth: number;
  name: Words;
  summary: string;
  badges: Words[];
  duration: string;
  place: string;
}

function rowOf(reader: Reader, trace: Trace, position: number): TreeRow {
  const step = trace.order[position];
  const { name, words, badges, durationMs, findings } = stepRow(reader, trace, step);
  const place = evidencePlace(reader, { row: reader.index.steps.firstRow[step], step });
  return {
    depth: trace.depths[position] - 1,
    name: { text: shortened(name, MAX_SUMMARY_LENGTH), tone: "strong" },
    summary: shortened(phraseText(words), MAX_SUMMARY_LENGTH),
    badges: [...badges, ...findings.map(({ title, severity }) => ({ text: title, tone: SEVERITY_TONES[severity] }))],
    duration: durationMs === null ? "" : formatDuration(durationMs),
    place: place.line === undefined ? `Message ${place.message}` : placeName(place),
  };
}

function gap(count: number, depth: number): TreeRow {
  return {
    depth,
    name: muted(`… ${plural(count, "step")} left out`),
    summary: "",
    badges: [],
    duration: "",
    place: "",
  };
}

function troubled(reader: Reader, trace: Trace): StepIndex[] {
  const { status } = reader.index.steps;
  const isTroubled = (step: StepIndex): boolean =>
    isFailure(status[step]) || status[step] === Status.Unfinished || Boolean(reader.diagnosis?.atStep(step).length);
  return [...trace.order.filter(isTroubled)];
}

/** The wanted steps in their order, then their neighbours, each with all above it, for as long as there is room. */
function choose({ index }: Reader, trace: Trace, wanted: readonly StepIndex[], room: number): Set<StepIndex> {
  const chosen = new Set([trace.root]);
  const add = (step: StepIndex | undefined): void => {
    const lineage: StepIndex[] = [];
    for (let above = step; above !== undefined && !chosen.has(above); above = index.steps.parent[above])
      lineage.push(above);
    if (chosen.size + lineage.length <= room + 1) for (const member of lineage) chosen.add(member);
  };
  const positions = wanted.slice(0, room).map((step) => trace.order.indexOf(step));
  for (let distance = 0; distance <= NEARBY_STEPS; distance++) {
    for (const position of positions) {
      add(trace.order[position - distance]);
      add(trace.order[position + distance]);
    }
  }
  return chosen;
}

/** With `focus`, only the surroundings of those steps. Else all, or if that is too many, the troubled and the last. */
export function* treeRows(reader: Reader, root: StepIndex, maxRows: number, focus?: StepIndex[]): Generator<TreeRow> {
  const trace = reader.trace(root);
  const { order, depths } = trace;
  const isWhole = !focus && order.length - 1 <= maxRows;
  const ending = (): StepIndex[] => [...order.subarray(-maxRows)].reverse();
  const chosen = isWhole
    ? undefined
    : choose(reader, trace, focus ?? [...troubled(reader, trace), ...ending()], maxRows);
  let next = 1;
  for (let position = 1; position <= order.length; position++) {
    if (position < order.length && chosen?.has(order[position]) === false) continue;
    if (position > next) yield gap(position - next, depths[next] - 1);
    if (position < order.length) yield rowOf(reader, trace, position);
    next = position + 1;
  }
}
