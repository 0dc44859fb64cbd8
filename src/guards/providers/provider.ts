import type { Arms, Window } from "../checks/context.ts";

/** What to count for one arm, in the provider's own language. */
export type CountQuery = { events: string; total: string } | { histogram: string };

/** The requests that one source, such as a pod, served between two of its reports. */
export interface Slice {
  source: string;
  /** When the slice ended. */
  at: number;
  total: number;
  /** Failed requests under `FAILED` or, under each bucket edge, the slower ones. */
  events: Record<string, number>;
}

export interface Counted extends Arms<Slice[]> {
  /** Why failures may be missing from the canary's counts. It can then fail, but not pass. */
  doubt?: string;
}

export const FAILED = "failed";

/**
 * A store of metrics. Its methods return undefined while a request is under way, and throw a `Problem`
 * if the answer is of no use. Its requests state the rate that the store takes.
 */
export interface Provider {
  /** How many milliseconds after its end a window is complete. */
  delay: number;
  /** The slices that ended in the window and, as far as they are cheap to get, those before it. */
  count(queries: Arms<CountQuery>, window: Window): Counted | undefined;
  /** The values of a query at one time. */
  evaluate(query: string, at: number): number[] | undefined;
}
