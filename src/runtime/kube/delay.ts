import { setTimeout } from "node:timers/promises";

/** Waits for `ms`, or until the signal aborts. Unlike Node's own timer, it does not throw then. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return setTimeout(ms, undefined, { signal }).catch(() => {});
}

/** The wait after `failures` earlier failures in a row. */
export function backoff(failures: number, firstMs: number, maxMs: number): number {
  return Math.min(firstMs * 2 ** failures, maxMs);
}

/** Between half the time and all of it, so that clients that failed together do not return together. */
export function jitter(ms: number): number {
  return ms * (0.5 + Math.random() / 2);
}

/**
 * Aborts `controller` when `signal` aborts, until the returned function is called. It is for what happens often, such
 * as a request: on Node 20, each `AbortSignal.any` leaks some memory for as long as its source signals live.
 */
export function follow(controller: AbortController, signal: AbortSignal | undefined): () => void {
  const abort = (): void => controller.abort(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  return () => signal?.removeEventListener("abort", abort);
}
