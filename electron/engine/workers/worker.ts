import { parentPort } from "node:worker_threads";
import { InputError, messageOf } from "../../../shared/model/limits.ts";
import { JOBS, type JobName } from "./jobs.ts";
import type { Reply } from "./pool.ts";

function buffersOf(result: object): ArrayBuffer[] {
  const parts = ArrayBuffer.isView(result) ? [result] : Object.values(result);
  return parts.filter(ArrayBuffer.isView).map(({ buffer }) => buffer as ArrayBuffer);
}

parentPort?.on("message", ({ name, input }: { name: JobName; input: never }) => {
  try {
    const result = JOBS[name](input);
    parentPort?.postMessage({ result } satisfies Reply, buffersOf(result));
  } catch (error) {
    parentPort?.postMessage({ error: messageOf(error), isInputError: error instanceof InputError } satisfies Reply);
  }
});
