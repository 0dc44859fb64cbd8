import { once } from "node:events";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import type { ScriptJob, ScriptResult } from "./protocol.ts";

const IDLE_MS = 30_000;

/** Runs jobs one after another in a worker thread, which lives only while there is work. */
export class ScriptThread {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;
  readonly #closed = new AbortController();

  run(job: ScriptJob): Promise<ScriptResult> {
    const outcome = this.#queue.then(() => this.#send(job));
    this.#queue = outcome;
    return outcome;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#queue;
    await this.#stop();
  }

  async #send(job: ScriptJob): Promise<ScriptResult> {
    const { signal } = this.#closed;
    clearTimeout(this.#idle);
    try {
      signal.throwIfAborted();
      const worker = (this.#worker ??= startWorker());
      worker.postMessage(job);
      const [outcome] = (await once(worker, "message", { signal })) as [ScriptResult];
      this.#idle = setTimeout(() => void this.#stop(), IDLE_MS);
      return outcome;
    } catch (error) {
      await this.#stop();
      return { error: `its thread stopped (${(error as Error).message})`, transient: true };
    }
  }

  async #stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    clearTimeout(this.#idle);
    await worker?.terminate();
  }
}

function startWorker(): Worker {
  if (!import.meta.url.endsWith(".ts")) return new Worker(new URL("lua-worker.js", import.meta.url));
  // From source, as in tests, Node needs a loader for TypeScript.
  const loader = createRequire(import.meta.url).resolve("tsx/cjs");
  const entry = fileURLToPath(new URL("worker.ts", import.meta.url));
  return new Worker(`require(${JSON.stringify(loader)}); require(${JSON.stringify(entry)})`, { eval: true });
}
