import type { Reply } from "./request.ts";

const TRY_AGAIN = new Set([408, 425, 429]);

/** No answer came, or one that says nothing about the request itself. */
export function isWorthRepeating({ ok, status = 500 }: Reply): boolean {
  return !ok && (status >= 500 || TRY_AGAIN.has(status));
}

/** The pause before a call is repeated. It doubles each time. */
export interface Backoff {
  firstMs: number;
  longestMs: number;
}

/** A server's `Retry-After` may make it longer. */
export function pauseAfter(reply: Reply, earlierCalls: number, { firstMs, longestMs }: Backoff): number {
  const asked = reply.ok ? 0 : Math.ceil(reply.retryAfterMs ?? 0);
  return Math.max(asked, Math.min(firstMs * 2 ** earlierCalls, longestMs));
}
