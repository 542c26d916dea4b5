import { longTool } from "../../../rules/long-tool.ts";
import { panic } from "../../tracing/panic-rule.ts";
import { approvalLeftPending } from "./approval-left-pending.ts";
import { autoResume } from "./auto-resume.ts";
import { browserOutputElided } from "./browser-output-elided.ts";
import { cursorPastEnd } from "./cursor-past-end.ts";
import { droppedAppend } from "./dropped-append.ts";
import { ignoredStop } from "./ignored-stop.ts";
import { overlap } from "./overlap.ts";
import { reflow } from "./reflow.ts";
import { silentToolFailure } from "./silent-tool-failure.ts";
import { staleEpoch } from "./stale-epoch.ts";
import { stall } from "./stall.ts";
import { streamError } from "./stream-error.ts";
import { textBeforeRegressed } from "./text-before-regressed.ts";
import { toolFailedNoMessage } from "./tool-failed-no-message.ts";
import { whitespaceJump } from "./whitespace-jump.ts";

const traceRules = [toolFailedNoMessage, textBeforeRegressed, approvalLeftPending, longTool];

export const logRules = [
  ...traceRules,
  panic,
  stall,
  streamError,
  overlap,
  cursorPastEnd,
  droppedAppend,
  staleEpoch,
  ignoredStop,
  whitespaceJump,
  reflow,
];
export const databaseRules = [...traceRules, silentToolFailure, browserOutputElided];
export const headlessRules = [stall, streamError, autoResume];
