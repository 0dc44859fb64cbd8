import { isClusterGuard } from "../coverage/privacy.ts";
import { credentialsOf, privilegesOf } from "../calls/request.ts";
import { isWorthRepeating, pauseAfter } from "../calls/retries.ts";
import { identityOf } from "../context.ts";
import type { Hook } from "../schema/guard.ts";
import type { Attempt, News } from "./attempt.ts";

const ACCEPTED = 202;
const LONGEST_PAUSE_MS = 30_000;

/** Asks until the endpoint says yes or no. */
export function callEndpoint(
  http: NonNullable<Hook["http"]>,
  { id, guard, hook, record, scene }: Attempt,
): News {
  const { now } = scene.situation;
  const { calls = 0, nextAt = now, step } = record;
  if (now < nextAt) return {};
  const credentials = credentialsOf(http, guard.namespace);
  const reply = scene.ask({
    ...credentials,
    ...privilegesOf(isClusterGuard(guard)),
    occasion: String(calls),
    method: "POST",
    url: http.url,
    headers: { "content-type": "application/json", ...credentials.headers },
    body: JSON.stringify({ id, hook: hook.name, when: hook.when, ...identityOf(scene.release), step }),
  });
  if (!reply) return {};
  const news = { calls: calls + 1, message: reply.ok ? `it answered ${reply.status}` : reply.error };
  if (reply.status === ACCEPTED || isWorthRepeating(reply)) {
    return { ...news, nextAt: now + pauseAfter(reply, calls, LONGEST_PAUSE_MS) };
  }
  return { ...news, nextAt: undefined, verdict: reply.ok ? "Passed" : "Failed" };
}
