// A process can be frozen, and a packet delayed, between the last look at the lease and the API server. So a
// leader's write goes in two parts. The headers give the server a time limit, and ask it to call for the body. The
// body follows only if the fence is still open after that call, when the limit is already running. However late
// the body then comes, the server acts on it before a successor can lead, or never.

import { ApiError } from "../errors.ts";

/** Whether a write is safe now. */
export interface Fence {
  (): boolean;
  /** For how long after a yes nobody else can lead. Without it, a write goes in one part and has no limit. */
  marginMs?: number;
}

export function withTimeLimit(path: string, ms: number): string {
  return `${path}${path.includes("?") ? "&" : "?"}timeout=${ms}ms`;
}

/**
 * The fence for another try at a write that ran into its time limit, or undefined if it did not. It sets no limit,
 * or a cluster with a slow admission webhook could never be written to.
 */
export function unhurried(fence: Fence | undefined, error: unknown, elapsedMs: number): Fence | undefined {
  if (fence?.marginMs === undefined || elapsedMs < fence.marginMs) return undefined;
  return error instanceof ApiError && error.status >= 500 ? () => fence() : undefined;
}
