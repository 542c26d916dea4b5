import { parentPort } from "node:worker_threads";
import { InputError, messageOf } from "../../../shared/model/limits.ts";
import { JOBS, type JobName } from "./jobs.ts";
import type { Reply } from "./pool.ts";

parentPort?.on("message", ({ name, input }: { name: JobName; input: never }) => {
  try {
    // Copied, not transferred: once a thread has given a buffer away, V8 checks every access to any for that.
    parentPort?.postMessage({ result: JOBS[name](input) } satisfies Reply);
  } catch (error) {
    parentPort?.postMessage({ error: messageOf(error), isInputError: error instanceof InputError } satisfies Reply);
  }
});

// The build runs them once, for their bytecode.
export { JOBS };
