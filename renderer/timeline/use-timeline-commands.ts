import { messageOf } from "../../shared/model/limits.ts";
import { formatCount, plural } from "../../shared/model/units.ts";
import type { GoToTarget, SourceId, TimelinePage, ViewSpec } from "../../shared/protocol.ts";
import { parseMoment } from "../../shared/query/values.ts";
import type { Preferences } from "../../shared/settings.ts";
import { engine } from "../engine/connection.ts";
import { host } from "../engine/host.ts";
import { ask, copy, toast } from "../state/actions.ts";
import { type Shaping, usePreference } from "../state/store.ts";
import { shape } from "../state/timeline.ts";
import { useCommands } from "../state/view-commands.ts";
import { timeOnDayOf } from "../ui/time.ts";
import type { Cursor } from "./use-cursor.ts";

/** A time is in the zone that times are shown in, and a bare time of day is on the day of `near`. */
function targetOf(text: string, source: SourceId, near: number, zone: Preferences["times"]): GoToTarget | undefined {
  if (/^\d[\d,]*$/.test(text)) return { source, line: Number(text.replaceAll(",", "")) };
  const time = /^\d\d?:/.test(text)
    ? timeOnDayOf(text, near, zone)
    : parseMoment(text, Date.now(), zone === "local" ? "" : "Z");
  return Number.isNaN(time) ? undefined : { time };
}

interface Options {
  source: SourceId;
  shaping: Shaping;
  view: ViewSpec;
  page: TimelinePage | undefined;
  cursor: Cursor;
}

/** Returns the way to move to the next or previous match of a query. */
export function useTimelineCommands({
  source,
  shaping,
  view,
  page,
  cursor,
}: Options): (query: string, direction: 1 | -1, none: string) => Promise<void> {
  const zone = usePreference("times");

  async function moveToMatch(query: string, direction: 1 | -1, none: string): Promise<void> {
    const landing = await engine().nextMatch(view, query, cursor.origin(direction), direction);
    if (landing) cursor.land(landing);
    else toast(none);
  }

  function goTo(text: string): string | undefined {
    const near = page?.items.findLast(
      ({ time }, at) => time !== null && page.start + at <= (cursor.position ?? page.total),
    )?.time;
    const target = targetOf(text, source, near ?? Date.now(), zone);
    if (!target) return "This is neither a line nor a time.";
    void engine()
      .goTo(view, target)
      .then(async (landing) => {
        if (!landing) return;
        cursor.land(landing);
        const [{ line }] = (await engine().timeline(view, landing.position, 1)).items;
        if ("line" in target && line !== null && line !== target.line)
          toast(`No row here starts at line ${formatCount(target.line)}. This is the nearest.`);
      });
    return undefined;
  }

  async function copyLines(): Promise<void> {
    if (!cursor.range) return toast("Select the rows to copy");
    const [first, last] = cursor.range;
    try {
      await copy(await engine().originalLines(view, first, last), `Copied ${plural(last - first + 1, "event")}`);
    } catch (error) {
      toast(messageOf(error));
    }
  }

  function saveQuery(): void {
    const save = (name: string): string | undefined =>
      name === "" ? "Give it a name." : void host.saveQuery(name, shaping.query);
    if (shaping.query.trim() === "") toast("Type a query to save it");
    else ask({ title: "Save the query as", hint: shaping.query, action: "Save", submit: save });
  }

  useCommands({
    toggleFilter: () => shape(source, { isFilterOff: !shaping.isFilterOff }),
    toggleContext: () => shape(source, { hasContext: !shaping.hasContext }),
    toggleSort: () => shape(source, { isSorted: !shaping.isSorted }),
    clearView: async () =>
      shape(source, { clearedAt: shaping.clearedAt ? null : await engine().lastEvents(view.sources) }),
    saveQuery,
    copyLines,
    goTo: () =>
      ask({ title: "Go to line or time", hint: "1200, 14:41:03, 2026-09-15T14:41 or 5m", action: "Go", submit: goTo }),
    nextError: () => moveToMatch("level>=error", 1, "No errors here"),
    previousError: () => moveToMatch("level>=error", -1, "No errors here"),
  });
  return moveToMatch;
}
