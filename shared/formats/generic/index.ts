import type { LogFormat } from "../format.ts";
import { jsonLogs } from "./json-log.ts";
import { logfmt } from "./logfmt.ts";
import { pythonLogging, timedText } from "./text-log.ts";

export { plainText } from "./plain-text.ts";

/** All score below `CONFIDENT`: an app that is known better may write through the same library. */
export const APPLICATION_LOGS: readonly LogFormat[] = [...jsonLogs, logfmt, pythonLogging, timedText];
