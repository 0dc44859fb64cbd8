// A guard's `hooks`, declared for `run.ts`.

import { canonical } from "../../core/json.ts";
import { credentialsOf, privilegesOf, type Reply, type Request } from "../calls/request.ts";
import { isWorthRepeating } from "../calls/retries.ts";
import { type GuardContext, identityOf } from "../context.ts";
import { isClusterGuard } from "../coverage/privacy.ts";
import { DEFAULTS, type Hook } from "../schema/guard.ts";
import type { AppliedGuard } from "../state.ts";
import type { Answer, DeclaredHook, HookRun } from "./declared.ts";
import { jobSpecOf } from "./job-manifest.ts";
import { shortHash } from "./run.ts";

const ACCEPTED = 202;
const BACKOFF = { firstMs: 1000, longestMs: 30_000 };

export function hooksOfGuards(guards: AppliedGuard[], context: GuardContext): DeclaredHook[] {
  return guards.flatMap((guard) =>
    guard.problem ? [] : (guard.spec.hooks ?? []).map((hook) => declared(hook, guard, context)),
  );
}

/** A longer timeout, or other steps, are no reason to run a hook again. */
export function definitionOf({ when, http, job }: Hook): string {
  return shortHash(canonical({ when, http, job }));
}

function declared(hook: Hook, guard: AppliedGuard, context: GuardContext): DeclaredHook {
  const { name, when, steps, job, timeout = DEFAULTS.hookTimeout } = hook;
  const request = (run: HookRun): Request => requestOf(hook, guard, run, context);
  const action: DeclaredHook["action"] = job
    ? { type: "job", manifest: ({ step }) => jobSpecOf(job, { guard, step, timeout }, context) }
    : { type: "http", calls: [{ request, read }], backoff: BACKOFF, failureThreshold: 1 };
  return { guard, name, when, steps, timeout, definition: definitionOf(hook), action };
}

function requestOf(hook: Hook, guard: AppliedGuard, { id, step }: HookRun, context: GuardContext): Request {
  const { name, when, http = { url: "" } } = hook;
  const credentials = credentialsOf(http, guard.namespace);
  return {
    ...credentials,
    ...privilegesOf(isClusterGuard(guard)),
    method: "POST",
    url: http.url,
    headers: { "content-type": "application/json", ...credentials.headers },
    body: JSON.stringify({ id, hook: name, when, ...identityOf(context.release), step }),
  };
}

function read(reply: Reply): Answer {
  const message = reply.ok ? `it answered ${reply.status}` : reply.error;
  if (reply.status === ACCEPTED || isWorthRepeating(reply)) return { result: "wait", message };
  return { result: reply.ok ? "pass" : "fail", message };
}
