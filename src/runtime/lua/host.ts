import { createHash } from "node:crypto";
import { excess, LIMITS } from "../../core/limits.ts";
import { Problem } from "../../core/problem.ts";
import type { RunScript } from "../../traffic/router.ts";
import { Memo, TRANSIENT_MS } from "./memo.ts";
import type { ScriptJob, ScriptResult } from "./protocol.ts";
import { ScriptThread } from "./thread.ts";

/** Far more than a plan needs. It ends a decision that asks for something new every time. */
const MAX_ATTEMPTS = 1000;

/** Unwinds a decision that needs a result which is not there yet. */
class NotRunYet extends Error {}

/**
 * Lets synchronous decisions use scripts that run in other threads. A decision that asks for a new result is
 * thrown away, and made again once the result is known.
 */
export class ScriptHost {
  readonly #memo = new Memo();
  readonly #running = new Map<string, Promise<ScriptResult>>();
  /** One thread for each script, so that a script which loops delays only the releases that use it. */
  readonly #threads = new Map<string, ScriptThread>();
  #closed = false;

  /**
   * Runs `decide` until it has every script result that it asks for. It may be called several times, so it must write
   * nothing.
   * `retryIn` is called if a script timed out, which can happen to a good script on a busy machine.
   * `waitFor` wraps each wait for scripts, so that the caller can give its worker to other work meanwhile.
   */
  async resolve<T>(
    decide: (run: RunScript) => Promise<T>,
    retryIn?: (ms: number) => void,
    waitFor: (wait: Promise<unknown>) => Promise<unknown> = (wait) => wait,
  ): Promise<T> {
    // The memo may drop a result before the decision is made, so this decision keeps its own.
    const known = new Map<string, ScriptResult>();
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const missed = new Map<string, { key: string; job: ScriptJob }>();
      const run: RunScript = ({ key, source }, input) => {
        const refusal = excess(LIMITS.script, Buffer.byteLength(source));
        if (refusal) throw new Problem(`Script ${key} is not run: ${refusal}`);
        const job = { source, input: JSON.stringify(input ?? null) };
        const id = createHash("sha256").update(job.input).update("\n").update(source).digest("base64");
        const outcome = known.get(id) ?? this.#memo.get(id);
        if (!outcome) {
          missed.set(id, { key, job });
          throw new NotRunYet(`Script ${key} has yet to run`);
        }
        known.set(id, outcome);
        if ("error" in outcome && outcome.transient) retryIn?.(TRANSIENT_MS);
        return resultOf(key, outcome);
      };
      try {
        const decision = await decide(run);
        if (missed.size === 0) return decision;
      } catch (error) {
        if (missed.size === 0) throw error;
      }
      const runs = [...missed].map(async ([id, { key, job }]) =>
        known.set(id, await this.#run(id, key, job)),
      );
      await waitFor(Promise.all(runs));
    }
    throw new Error(`A decision still needed new script results after ${MAX_ATTEMPTS} attempts`);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#threads.values()].map((thread) => thread.close()));
  }

  async #run(id: string, key: string, job: ScriptJob): Promise<ScriptResult> {
    const outcome = await (this.#running.get(id) ?? this.#start(id, key, job));
    // This is no `Problem`, since a shutdown is not the script's fault.
    if (this.#closed) throw new Error("The script host is closed");
    return outcome;
  }

  #start(id: string, key: string, job: ScriptJob): Promise<ScriptResult> {
    if (this.#closed) throw new Error("The script host is closed");
    const thread = this.#threads.get(key) ?? new ScriptThread();
    this.#threads.set(key, thread);
    const running = thread.run(job).then((outcome) => {
      this.#memo.set(id, outcome);
      this.#running.delete(id);
      return outcome;
    });
    this.#running.set(id, running);
    return running;
  }
}

function resultOf(key: string, outcome: ScriptResult): unknown {
  if ("output" in outcome) return JSON.parse(outcome.output);
  const where = outcome.line === undefined ? "" : ` at line ${outcome.line}`;
  throw new Problem(`Script ${key} failed${where}: ${outcome.error}`);
}
