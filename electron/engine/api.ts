import type { DiscoveryApi } from "../../shared/discovery.ts";
import type { ExportsApi } from "../../shared/exports.ts";
import type { FindingsApi } from "../../shared/findings.ts";
import type { EngineApi, SourceApi, TimelineApi } from "../../shared/protocol.ts";
import { Exports } from "./exports/exports.ts";
import type { Session } from "./session.ts";

const SOURCE_METHODS: Record<keyof SourceApi, true> = {
  sources: true,
  revealSecrets: true,
  stopIndexing: true,
  resumeIndexing: true,
  anchorOf: true,
  anchored: true,
  event: true,
  stepOf: true,
  eventOf: true,
  conversations: true,
  trace: true,
  stepRows: true,
  step: true,
  messages: true,
  messagePosition: true,
  findSteps: true,
  openLinkedFile: true,
  overlay: true,
  seekOverlay: true,
};

const TIMELINE_METHODS: Record<keyof TimelineApi, true> = {
  timeline: true,
  positionOf: true,
  goTo: true,
  find: true,
  matchesIn: true,
  nextMatch: true,
  histogram: true,
  fields: true,
  insights: true,
  vocabulary: true,
  lastEvents: true,
  originalLines: true,
};

const FINDINGS_METHODS: Record<keyof FindingsApi, true> = { findings: true, compare: true };

const DISCOVERY_METHODS: Record<keyof DiscoveryApi, true> = { listing: true, openListed: true };

const EXPORTS_METHODS: Record<keyof ExportsApi, true> = {
  exportChoices: true,
  prepareExport: true,
  exportStatus: true,
  cancelExport: true,
  bundleForModel: true,
};

function bound<Api extends object>(target: Api, names: object): [string, unknown][] {
  return Object.keys(names).map((name) => [name, (target[name as keyof Api] as () => unknown).bind(target)]);
}

/** The protocol's methods and no others, not even inherited ones, for calls that come from another process. */
export function apiOf(session: Session, discovery: DiscoveryApi): EngineApi {
  const methods = [
    ...bound(session, SOURCE_METHODS),
    ...bound(session.timelines, TIMELINE_METHODS),
    ...bound(session.findings, FINDINGS_METHODS),
    ...bound(discovery, DISCOVERY_METHODS),
    ...bound(new Exports(session), EXPORTS_METHODS),
  ];
  return Object.setPrototypeOf(Object.fromEntries(methods), null);
}
