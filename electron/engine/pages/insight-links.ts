import { BAND_STARTS_MS } from "../../../shared/insights/durations.ts";
import type { Link, LinkedBar, ToolRow } from "../../../shared/insights/page.ts";
import type { Bar } from "../../../shared/insights/series.ts";
import { type ToolTiming, UNNAMED_TOOL } from "../../../shared/insights/tool-timings.ts";
import { NO_STEP, type StepIndex } from "../../../shared/model/tables.ts";
import { isoTime } from "../../../shared/model/units.ts";
import { fieldTerm } from "../../../shared/query/edit.ts";
import { HIDDEN } from "../../../shared/secrets/mask.ts";
import { stepRefOf } from "./conversations.ts";
import type { Reader } from "./reader.ts";

export function stepLink(reader: Reader, step: StepIndex): Link | null {
  return step === NO_STEP ? null : { step: stepRefOf(reader, step) };
}

export function linkedBars<Figures>(reader: Reader, bars: Bar<Figures>[]): LinkedBar<Figures>[] {
  return bars.map(({ first, ...bar }) => {
    const [since, until] = [bar.from, bar.to && Math.ceil(bar.to)].map(isoTime);
    const isRange = bar.count > 1 && since !== null && until !== null;
    return { ...bar, link: isRange ? { terms: `since:${since} until:${until}` } : { step: stepRefOf(reader, first) } };
  });
}

function bandTerms(band: number): string {
  const end = BAND_STARTS_MS[band + 1];
  return `duration>=${BAND_STARTS_MS[band]}ms${end === undefined ? "" : ` duration<${end}ms`}`;
}

export function toolRow(reader: Reader, { bands, latest, ...figures }: ToolTiming): ToolRow {
  const { name } = figures;
  // A stored message has no status or duration for each of its calls, and a masked name matches nothing.
  const isQueryable = reader.format.storage === "log" && name !== UNNAMED_TOOL && !name.includes(HIDDEN);
  const link = (example: StepIndex, terms = ""): Link | null =>
    isQueryable && example !== NO_STEP
      ? { terms: `${fieldTerm("tool", name)} ${terms}`.trim() }
      : stepLink(reader, example);
  const banded = bands();
  return {
    ...figures,
    bands: banded.map(({ count, slowest }, band) => ({ count, link: link(slowest, bandTerms(band)) })),
    links: {
      call: link(latest.call),
      failed: link(latest.failed, "status:failed"),
      // No event ends such a call, so no query finds it.
      unfinished: stepLink(reader, latest.unfinished),
      slowest: stepLink(reader, banded.findLast(({ count }) => count > 0)?.slowest ?? NO_STEP),
    },
  };
}
