// Keeps a former leader's write from landing after its successor has started. Checking the lease before sending is
// not enough: the process can be frozen, or a packet delayed, after the check.
// So a leader's write goes in two parts. The headers give the API server a time limit, and ask it to say when it
// wants the body (`Expect: 100-continue`). When it does, its time limit is already running. We then check the lease
// again, and send the body.
// However late the body arrives, the server acts on it before a successor can lead, or not at all.

import { ApiError } from "../errors.ts";

/** Whether a write is safe now. */
export interface Fence {
  (): boolean;
  /** For how long after a `true` nobody else can lead. If absent, a write goes in one part and has no time limit. */
  marginMs?: number;
}

export function withTimeLimit(path: string, ms: number): string {
  return `${path}${path.includes("?") ? "&" : "?"}timeout=${ms}ms`;
}

/**
 * If a write ran into its time limit, returns a fence with no limit for another try. Otherwise a cluster with a slow
 * admission webhook could never be written to.
 */
export function unhurried(fence: Fence | undefined, error: unknown, elapsedMs: number): Fence | undefined {
  if (fence?.marginMs === undefined || elapsedMs < fence.marginMs) return undefined;
  return error instanceof ApiError && error.status >= 500 ? () => fence() : undefined;
}
