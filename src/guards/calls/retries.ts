import type { Reply } from "./request.ts";

const TRY_AGAIN = new Set([408, 425, 429]);

/** No answer came, or one that says nothing about the request itself. */
export function isWorthRepeating({ ok, status = 500 }: Reply): boolean {
  return !ok && (status >= 500 || TRY_AGAIN.has(status));
}

/** One second, doubled for each earlier call, or as long as the server asks. */
export function pauseAfter(reply: Reply, earlierCalls: number, longest: number): number {
  const asked = reply.ok ? 0 : (reply.retryAfterMs ?? 0);
  return Math.max(asked, Math.min(1000 * 2 ** earlierCalls, longest));
}
