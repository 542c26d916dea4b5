import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { InputError } from "../../../shared/model/limits.ts";
import type { JobInput, JobName, JobResult } from "./jobs.ts";

export type Reply = { result: unknown } | { error: string; isInputError: boolean };

interface Thread {
  worker: Worker;
  /** A worker answers in the order it was asked. */
  waiting: { resolve(result: never): void; reject(error: Error): void }[];
}

/** The fold runs on one thread, and cannot keep up with more scanners than this. */
const MAX_THREADS = 6;

/** Threads start when first needed, and keep the process alive only while they have work. */
export class WorkerPool {
  readonly size = Math.min(availableParallelism(), MAX_THREADS);
  readonly #script: URL;
  #threads: Thread[] = [];

  constructor(script: URL) {
    this.#script = script;
  }

  /** Starting a thread takes a while, which can pass while the caller does something else. */
  warmUp(): void {
    while (this.#threads.length < this.size) this.#threads.push(this.#start());
  }

  run<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobResult<Name>> {
    this.warmUp();
    const thread = this.#threads.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a));
    return new Promise((resolve, reject) => {
      thread.waiting.push({ resolve, reject });
      thread.worker.ref();
      thread.worker.postMessage({ name, input });
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map(({ worker }) => worker.terminate()));
  }

  #start(): Thread {
    const thread: Thread = { worker: new Worker(this.#script), waiting: [] };
    let failure = new Error("a worker thread ended");
    thread.worker.on("message", (reply: Reply) => {
      const job = thread.waiting.shift();
      if (thread.waiting.length === 0) thread.worker.unref();
      if ("result" in reply) job?.resolve(reply.result as never);
      else job?.reject(reply.isInputError ? new InputError(reply.error) : new Error(reply.error));
    });
    thread.worker.on("error", (error: Error) => {
      failure = error;
    });
    thread.worker.on("exit", () => {
      this.#threads = this.#threads.filter((other) => other !== thread);
      for (const job of thread.waiting) job.reject(failure);
    });
    thread.worker.unref();
    return thread;
  }
}

/** Runs tasks ahead of the one being consumed, and yields their results in order. None is left running at the end. */
export async function* inOrder<Result>(tasks: Iterator<Promise<Result>>, ahead: number): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  try {
    for (;;) {
      for (let next; running.length < ahead && !(next = tasks.next()).done; ) {
        // Its failure is thrown below, when its turn comes.
        next.value.catch(() => {});
        running.push(next.value);
      }
      const oldest = running.shift();
      if (!oldest) return;
      yield await oldest;
    }
  } finally {
    await Promise.allSettled(running);
  }
}
