import { blockedCall } from "./blocked-call.ts";
import { crash } from "./crash.ts";
import { subagentExit } from "./subagent-exit.ts";
import { uncountedCall } from "./uncounted-call.ts";

export const rules = [crash, subagentExit, blockedCall, uncountedCall];
