import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { InputError } from "../../../shared/model/limits.ts";
import { JOBS, type JobInput, type JobName, type JobResult } from "./jobs.ts";

export type Reply = { result: unknown } | { error: string; isInputError: boolean };

interface Thread {
  worker: Worker;
  /** A worker answers in the order it was asked. */
  waiting: { resolve(result: never): void; reject(error: Error): void }[];
}

/** The fold runs on one thread, and cannot keep up with more scanners than this. */
const MAX_THREADS = 6;
/** Enough that a thread never waits to be given the next. */
const JOBS_PER_THREAD = 4;
/** How far shared work may run ahead of the result that is due. */
const MAX_RESULTS_HELD = 32;

/** Threads start when first needed, and keep the process alive only while they have work. */
export class WorkerPool {
  readonly size = Math.min(availableParallelism(), MAX_THREADS);
  /** The threads to use beside a caller that works too. */
  readonly helpers = Math.max(1, this.size - 1);
  readonly #script: URL;
  #threads: Thread[] = [];

  constructor(script: URL = new URL("./worker.cjs", import.meta.url)) {
    this.#script = script;
  }

  run<Name extends JobName>(name: Name, input: JobInput<Name>, threads: number = this.size): Promise<JobResult<Name>> {
    while (this.#threads.length < threads) this.adopt(new Worker(this.#script));
    const thread = this.#threads.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a));
    return new Promise((resolve, reject) => {
      thread.waiting.push({ resolve, reject });
      thread.worker.ref();
      thread.worker.postMessage({ name, input });
    });
  }

  /** Does the job on the caller's thread if the helpers have enough to do, which spares starting one more. */
  async runAnywhere<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobResult<Name>> {
    const away = this.#threads.reduce((sum, { waiting }) => sum + waiting.length, 0);
    const hasRoom = away < Math.max(this.helpers, this.#threads.length) * JOBS_PER_THREAD;
    return hasRoom ? this.run(name, input, this.helpers) : (JOBS[name](input as never) as JobResult<Name>);
  }

  /**
   * Yields the results in order. Rather than wait for a worker, the caller's thread does the next job itself.
   * `meanwhile` is called as soon as the workers have their first jobs.
   */
  async *share<Name extends JobName>(
    name: Name,
    inputs: Iterator<JobInput<Name>>,
    meanwhile?: () => void,
  ): AsyncGenerator<[JobInput<Name>, JobResult<Name>]> {
    const jobs: { input: JobInput<Name>; result: Promise<JobResult<Name>>; isDone: boolean }[] = [];
    let away = 0;
    let next = inputs.next();
    const hasRoom = (): boolean => !next.done && jobs.length < MAX_RESULTS_HELD;
    const keepWorkersBusy = (): void => {
      for (; hasRoom() && away < this.helpers * JOBS_PER_THREAD; next = inputs.next()) {
        const job = { input: next.value, result: this.run(name, next.value, this.helpers), isDone: false };
        const arrive = (): void => {
          job.isDone = true;
          away--;
        };
        job.result.then(arrive, arrive);
        away++;
        jobs.push(job);
      }
    };
    try {
      keepWorkersBusy();
      for (meanwhile?.(); jobs.length > 0; keepWorkersBusy()) {
        if (hasRoom() && !jobs[0].isDone) {
          const result = JOBS[name](next.value as never) as JobResult<Name>;
          jobs.push({ input: next.value, result: Promise.resolve(result), isDone: true });
          next = inputs.next();
        } else {
          const [{ input, result }] = jobs.splice(0, 1);
          yield [input, await result];
        }
        await setImmediate();
      }
    } finally {
      await Promise.allSettled(jobs.map(({ result }) => result));
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map(({ worker }) => worker.terminate()));
  }

  /** For a worker that has just been started. */
  adopt(worker: Worker): void {
    const thread: Thread = { worker, waiting: [] };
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
    this.#threads.push(thread);
  }
}

/** Runs tasks ahead of the one being consumed, and yields their results in order. None is left running at the end. */
export async function* inOrder<Result>(tasks: Iterator<Promise<Result>>, ahead: number): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  try {
    for (;;) {
      while (running.length < ahead) {
        const next = tasks.next();
        if (next.done) break;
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
