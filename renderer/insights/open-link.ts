import type { Link } from "../../shared/insights/page.ts";
import { andTerm } from "../../shared/query/edit.ts";
import { selectStep, showTab } from "../state/actions.ts";
import { activeSource, shapingOf, useApp } from "../state/store.ts";
import { refineQuery, showInTimeline, viewOf } from "../state/timeline.ts";

/** Adds terms to the query that the figures obey. */
export function narrow(terms: string): void {
  const state = useApp.getState();
  const source = activeSource(state)?.id;
  if (source === undefined) return;
  const { query } = viewOf([source], shapingOf(state, source));
  if (!` ${query} `.includes(` ${terms} `)) refineQuery(source, andTerm(query, terms));
}

export function openLink(link: Link): void {
  if ("step" in link) selectStep(link.step, "jump", { tab: "Trace" });
  else if ("event" in link) void showInTimeline(link.event);
  else {
    narrow(link.terms);
    showTab("Timeline");
  }
}
