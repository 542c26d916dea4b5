import { InputError } from "./limits.ts";
import { DAY_MS } from "./units.ts";

/** Gives the instant at which a zone's clocks showed a reading. The reading counts from 1970 as if it were UTC. */
export type Zone = (reading: number) => number;

export const DEFAULT_ZONE = "UTC";
const OFFSET = /^(?:(?:UTC|GMT|Z)|(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?(?::\d\d)?)$/i;
/** Clocks are put forward and back only at such a mark. */
const QUARTER_HOUR_MS = 900_000;

function offsetIn(text: string): number {
  const [isOffset, sign, hours = 0, minutes = 0] = OFFSET.exec(text) ?? [];
  return isOffset ? (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000 : Number.NaN;
}

function clockOf(name: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: name === "local" ? undefined : name, timeZoneName: "longOffset" });
  } catch {
    throw new InputError(`unknown zone "${name}"; use a name such as Europe/Paris, an offset such as +02:00, or local`);
  }
}

/** A reading that came twice is taken for the first, and one that was skipped for that of a clock not yet changed. */
function regionalZone(clock: Intl.DateTimeFormat): Zone {
  const offsetAt = (instant: number): number => offsetIn(clock.format(instant).split(" ")[1]);
  const offsets = new Map<number, number>();
  return (reading) => {
    if (Number.isNaN(reading)) return reading;
    const quarter = Math.floor(reading / QUARTER_HOUR_MS);
    let offset = offsets.get(quarter);
    if (offset === undefined) {
      const near = [offsetAt(reading - DAY_MS), offsetAt(reading + DAY_MS)];
      offset = near.find((one) => offsetAt(reading - one) === one) ?? near[0];
      offsets.set(quarter, offset);
    }
    return reading - offset;
  };
}

const zones = new Map<string, Zone>();

/** Takes an IANA name, an offset or `local`. */
export function zoneNamed(name: string = DEFAULT_ZONE): Zone {
  const offset = offsetIn(name);
  const zone = zones.get(name) ?? (Number.isNaN(offset) ? regionalZone(clockOf(name)) : (reading) => reading - offset);
  zones.set(name, zone);
  return zone;
}
