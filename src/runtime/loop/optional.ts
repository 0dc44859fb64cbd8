import type { Write } from "../../core/writes.ts";
import { ApiError, isStale } from "../kube/errors.ts";

/** How long after a refusal the optional writes are tried again. */
export const RETRY_OPTIONAL_MS = 30_000;

/** The writes of one key that a release can do without, as when a policy engine refuses every update of a pod. */
export class OptionalWrites {
  #last: { message: string; at: number } | undefined;

  /** Why they were last refused, if that was recent. */
  get refusal(): string | undefined {
    return this.#age < 2 * RETRY_OPTIONAL_MS ? this.#last?.message : undefined;
  }

  get #age(): number {
    return performance.now() - (this.#last?.at ?? Number.NEGATIVE_INFINITY);
  }

  /** Returns whether they were tried. They are not while a refusal is recent. */
  async send(writes: Write[], send: (writes: Write[]) => Promise<void>): Promise<boolean> {
    if (this.#age < RETRY_OPTIONAL_MS) return false;
    try {
      await send(writes);
      this.#last = undefined;
    } catch (error) {
      if (!(error instanceof ApiError) || isStale(error)) throw error;
      this.#last = { message: error.message, at: performance.now() };
    }
    return true;
  }
}
