import type { LoggedOverlay } from "../../../shared/formats/format.ts";
import type { Overlay } from "../../../shared/model/overlay.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { bisect, Positions } from "../../../shared/model/table.ts";
import type { Row, StepIndex } from "../../../shared/model/tables.ts";
import type { OverlayMoment, OverlayPage } from "../../../shared/protocol.ts";
import { eventRow } from "./events.ts";
import type { Reader } from "./reader.ts";

/** How long a search for the next change may take before it settles for where it has got to. */
const CHANGE_SEARCH_MS = 200;

function rowsOfKinds(
  { index }: Reader,
  root: StepIndex,
  kinds: readonly string[],
  limit = Number.POSITIVE_INFINITY,
): Uint32Array {
  const { events, steps, symbols } = index;
  const ids = kinds.map((kind) => symbols.idOf(kind));
  const isWanted = new Uint8Array(symbols.texts.length);
  for (const id of ids) isWanted[id] = 1;
  const rows = new Positions();
  for (let row = 0; row <= steps.lastRow[root] && rows.length < limit; row++) {
    if (isWanted[events.kind[row]] === 1 && steps.conversation[events.step[row]] === root) rows.push(row);
  }
  return rows.all;
}

/** The events that a conversation's overlay can be stepped through. */
function momentsOf(reader: Reader, logged: LoggedOverlay, root: StepIndex): Uint32Array {
  return reader.remember(`moments ${root}`, () => {
    const hasOverlay = rowsOfKinds(reader, root, logged.requiredKinds, 1).length > 0;
    return hasOverlay ? rowsOfKinds(reader, root, logged.kinds) : new Uint32Array();
  });
}

function nextChange(
  reader: Reader,
  logged: LoggedOverlay,
  moments: Uint32Array,
  from: number,
  direction: number,
): number {
  const stateAt = (position: number): string => JSON.stringify(logged.at(reader, moments[position]));
  const state = stateAt(from);
  const deadline = performance.now() + CHANGE_SEARCH_MS;
  let position = from;
  while (moments[position + direction] !== undefined && performance.now() < deadline) {
    position += direction;
    if (stateAt(position) !== state) break;
  }
  return position;
}

/** The event at a moment. */
export function seek(
  reader: Reader,
  logged: LoggedOverlay,
  root: StepIndex,
  { position, change }: OverlayMoment,
): Row | undefined {
  const moments = momentsOf(reader, logged, root);
  const within = Math.max(0, Math.min(position, moments.length - 1));
  return moments.length === 0
    ? undefined
    : moments[change ? nextChange(reader, logged, moments, within, change) : within];
}

function lastAnswer({ rows }: Overlay): number | undefined {
  return rows.findLast(({ role }) => role === "Assistant")?.index;
}

/** `at` is any row; the overlay is as the last event up to it left it. `focus` is the message to draw. */
export function overlayPage(
  reader: Reader,
  root: StepIndex,
  at: Row | undefined,
  focus: number | null,
): OverlayPage | null {
  const capability = reader.format.overlay;
  if (!capability) return null;
  if (capability.from === "state") {
    const overlay = capability.reopened(new StepView(reader, root));
    return { type: "state", overlay, text: capability.print(overlay) };
  }
  const moments = momentsOf(reader, capability, root);
  if (moments.length === 0) return { type: "missing", advice: capability.advice };
  const position =
    at === undefined ? moments.length - 1 : Math.max(0, bisect(moments.length, (next) => moments[next] > at) - 1);
  const row = moments[position];
  const overlay = capability.at(reader, row);
  const subject = reader.index.events.subject[row] - 1;
  const drawn = focus ?? (overlay.rows[subject]?.role === "Assistant" ? subject : lastAnswer(overlay));
  const drawing = drawn === undefined ? null : capability.drawingAt(reader, row, drawn);
  return {
    type: "moment",
    overlay,
    text: capability.print(overlay),
    before: position > 0 ? capability.at(reader, moments[position - 1]) : null,
    event: eventRow(reader, row),
    position,
    count: moments.length,
    drawing,
  };
}
