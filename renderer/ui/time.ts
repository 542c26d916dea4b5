import { DAY_MS, hasDate } from "../../shared/model/units.ts";
import type { Preferences } from "../../shared/settings.ts";

type Zone = Preferences["times"];

/** `yyyy-mm-ddThh:mm:ss.mmm` as a clock in the zone would show it. A time of day with no date is left as written. */
function reading(time: number, zone: Zone): string {
  const offset = zone === "local" && hasDate(time) ? new Date(time).getTimezoneOffset() * 60_000 : 0;
  return new Date(time - offset).toISOString().slice(0, -1);
}

export function clock(time: number, zone: Zone): string {
  return reading(time, zone).slice(-12);
}

export function fullTime(time: number, zone: Zone): string {
  return hasDate(time)
    ? `${reading(time, zone).replace("T", " ")}${zone === "local" ? "" : " UTC"}`
    : clock(time, zone);
}

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** As short as is clear: the year and the day only where they are not today's. */
export function shortTime(time: number, zone: Zone): string {
  const [then, today] = [reading(time, zone), reading(Date.now(), zone)];
  const minute = clock(time, zone).slice(0, 5);
  if (!hasDate(time) || then.slice(0, 10) === today.slice(0, 10)) return minute;
  const day = `${Number(then.slice(8, 10))} ${MONTHS[Number(then.slice(5, 7)) - 1]}`;
  return then.slice(0, 4) === today.slice(0, 4) ? `${day} ${minute}` : `${day} ${then.slice(0, 4)}`;
}

/** A label for a time axis: as fine as its steps, and with the day if it spans more than one. */
export function axisTime(time: number, zone: Zone, stepMs: number, spanMs: number): string {
  const ofDay = clock(time, zone).slice(0, stepMs < 200 ? 12 : stepMs < 60_000 ? 8 : 5);
  return spanMs > DAY_MS ? `${reading(time, zone).slice(0, 10)} ${ofDay}` : ofDay;
}

/** The moment that a clock in the zone showed this time of day, on the day of `near`; NaN if it is no time. */
export function timeOnDayOf(ofDay: string, near: number, zone: Zone): number {
  const [, hours, minutes, seconds = "0"] = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/.exec(ofDay) ?? [];
  const sinceMidnight = Date.parse(`${reading(near, zone)}Z`) % DAY_MS;
  return Math.floor(near) - sinceMidnight + ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
}

const MAX_BACKWARD_MS = 500;

/** What a time of day leaves unsaid about a row's time, given that of the row before. */
export function timeRemark(time: number, before: number, zone: Zone): string | undefined {
  const [day, dayBefore] = [time, before].map((moment) => reading(moment, zone).slice(0, 10));
  if (hasDate(time) && hasDate(before) && day !== dayBefore) return day;
  return before - time > MAX_BACKWARD_MS ? "earlier" : undefined;
}

const AGE_UNITS = [
  ["y", 365 * DAY_MS],
  ["mo", 30 * DAY_MS],
  ["d", DAY_MS],
  ["h", 3_600_000],
  ["min", 60_000],
] as const;

export function age(time: number, now: number): string {
  const unit = AGE_UNITS.find(([, ms]) => now - time >= ms);
  return unit ? `${Math.floor((now - time) / unit[1])} ${unit[0]} ago` : "just now";
}
