import { findConversation } from "../find-conversation.ts";
import { searched } from "../scoped.ts";

// What each tool answers, given an open source.

import { InputError } from "../../../shared/model/limits.ts";
import { NO_STEP, type Row, type StepIndex } from "../../../shared/model/tables.ts";
import { isoTime } from "../../../shared/model/units.ts";
import { atOnce } from "../../../shared/model/work.ts";
import { SEVERITIES, type Severity } from "../../../shared/rules/rule.ts";
import { conversationRoots, lastActive } from "../../engine/pages/conversations.ts";
import { errorClusters } from "../../engine/pages/errors.ts";
import { eventAnswer, eventDetail, eventRow } from "../../engine/pages/events.ts";
import { findingRow } from "../../engine/pages/findings.ts";
import type { Reader } from "../../engine/pages/reader.ts";
import { stepDetail } from "../../engine/pages/traces.ts";
import * as answers from "../answers.ts";
import type { Opened } from "../open.ts";
import { scoped } from "../scoped.ts";
import { fitted, type Paging, paged, textPage } from "./bounds.ts";
import { type Citation, cite, rowCited } from "./citations.ts";

const CITED_PLACES = 10;
const MAX_FIELDS_LENGTH = 1500;
const MAX_DETAIL_LENGTH = 9000;
const MASKED = { isMasked: true };

function rootNamed(reader: Reader, id: string): StepIndex {
  return findConversation(reader, id, "list_conversations");
}

function citedEvent(reader: Reader, row: Row, isContext = false): object {
  return { ...eventAnswer(eventRow(reader, row), isContext), ...cite(reader, { row }) };
}

/** Why an answer may not cover the whole source. */
function caveats({ store, format, index }: Reader, more?: string): object {
  const all = [store.damage, format.conversations?.remark?.(index), more].filter(Boolean);
  return all.length > 0 ? { caveats: fitted(all) } : {};
}

export function summary(opened: Opened): object {
  const reader = opened.reader();
  const { index, store } = reader;
  const timeOf = (row: Row): string | null => (index.events.length > 0 ? isoTime(index.timeNear(row)) : null);
  return {
    ...answers.summaryAnswer(reader),
    ...caveats(reader),
    bytes: store.bytes,
    firstTime: timeOf(0),
    lastTime: timeOf(index.events.length - 1),
  };
}

interface Querying extends Paging {
  query: string;
  order: "oldest" | "newest" | "longest";
  context: number;
  fields: boolean;
}

export async function query(
  opened: Opened,
  { query: text, order, context, fields, ...paging }: Querying,
): Promise<object> {
  const view = await searched(opened, text, { ...MASKED, context, sort: order === "longest" ? "duration" : undefined });
  const reader = opened.reader();
  const { count } = view;
  const page = paged(count, paging, (position) => {
    const { row, isContext } = view.at(order === "newest" ? count - 1 - position : position);
    const event = citedEvent(reader, row, isContext);
    return fields ? { ...event, fields: fitted(reader.fields(row), MAX_FIELDS_LENGTH) } : event;
  });
  return { matched: view.search.matches[0].count, ...page };
}

export async function findings(
  opened: Opened,
  { severity, ...paging }: Paging & { severity: Severity },
): Promise<object> {
  const diagnosis = await opened.session.findings.diagnose(opened.source.request.id);
  const reader = opened.reader();
  const wanted = (diagnosis?.findings ?? []).filter(
    ({ rule }) => SEVERITIES.indexOf(rule.severity) >= SEVERITIES.indexOf(severity),
  );
  const fewRules = answers.rulesCaveat(reader);
  return {
    ...caveats(reader, fewRules && `This source ${fewRules}.`),
    ...paged(wanted.length, paging, (position) => {
      const finding = findingRow(reader, wanted[position], (_reader, evidence) => evidence);
      return { ...finding, evidence: finding.evidence.slice(0, CITED_PLACES).map((place) => cite(reader, place)) };
    }),
  };
}

export function conversations(opened: Opened, paging: Paging): object {
  const reader = opened.reader();
  const roots = conversationRoots(reader);
  const page = paged(roots.length, paging, (position) => ({
    ...answers.conversationAnswer(reader, roots[position]),
    lastActive: isoTime(lastActive(reader, roots[position])),
  }));
  return { ...caveats(reader), ...page };
}

interface Tracing extends Paging {
  conversation: string;
  depth?: number;
}

export function trace(opened: Opened, { conversation, depth: maxDepth = Infinity, ...paging }: Tracing): object {
  const reader = opened.reader();
  const tree = reader.trace(rootNamed(reader, conversation));
  const { events, steps } = reader.index;
  const positions = [...tree.order.keys()].filter((position) => tree.depths[position] <= maxDepth);
  return paged(positions.length, paging, (at) => {
    const step = tree.order[positions[at]];
    const { notes, inferred, ...answer } = answers.stepAnswer(reader, tree, step);
    const row = steps.firstRow[step];
    return {
      step: step - tree.root,
      depth: tree.depths[positions[at]],
      ...answer,
      ...(notes.length > 0 && { notes }),
      ...(inferred && { inferred }),
      ...(step !== tree.root && row < events.length && cite(reader, { row })),
    };
  });
}

export function step(opened: Opened, { conversation, step: number }: { conversation: string; step: number }): object {
  const reader = opened.reader();
  const tree = reader.trace(rootNamed(reader, conversation));
  const wanted = tree.root + number;
  if (!tree.has(wanted)) throw new InputError(`this conversation has no step ${number}; get_trace lists them`);
  const { path, start, usage, sections, events } = stepDetail(reader, tree, wanted);
  return {
    ...(fitted({ ...answers.stepAnswer(reader, tree, wanted), path }) as object),
    start: isoTime(start),
    usage,
    records: events.map(({ ref, kind }) => fitted({ ...cite(reader, { row: reader.store.rowAt(ref) as Row }), kind })),
    details: fitted(sections, MAX_DETAIL_LENGTH * 1.5),
  };
}

export function record(opened: Opened, { rawOffset, ...citation }: Citation & { rawOffset?: number }): object {
  const reader = opened.reader();
  const row = rowCited(reader, citation);
  if (rawOffset !== undefined) return { ...cite(reader, { row }), raw: textPage(reader.raw(row), rawOffset) };
  const { sections, fields, step: owner, isOwnerInferred } = eventDetail(reader, row);
  const root = reader.index.steps.conversation[reader.index.events.step[row]];
  return {
    ...(fitted(citedEvent(reader, row)) as object),
    owner:
      owner && root !== NO_STEP
        ? {
            conversation: fitted(answers.conversationAnswer(reader, root).id, 500),
            step: owner.step,
            inferred: isOwnerInferred,
          }
        : null,
    details: fitted(sections, MAX_DETAIL_LENGTH),
    fields: fitted(fields, MAX_DETAIL_LENGTH),
  };
}

type Narrowing = Paging & { query: string };

export async function toolTimings(opened: Opened, { query: text, ...paging }: Narrowing): Promise<object> {
  const { reader, scope } = await scoped(opened, text, MASKED);
  const timings = answers.toolsAnswer(reader, scope);
  return paged(timings.length, paging, (position) => timings[position]);
}

export async function errors(opened: Opened, { query: text, ...paging }: Narrowing): Promise<object> {
  const { reader, scope } = await scoped(opened, text, MASKED);
  const clusters = atOnce(errorClusters(reader, scope));
  return paged(clusters.length, paging, (position) => ({
    ...answers.errorAnswer(reader, clusters[position]),
    latest: clusters[position].occurrences.slice(-CITED_PLACES).map((place) => cite(reader, place)),
  }));
}
