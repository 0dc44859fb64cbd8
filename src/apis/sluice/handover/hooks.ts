// A Handover's hooks, which are KubeVela's webhooks. They can block a release, but never fail it.

import type { Outcome } from "../../../engine/progress.ts";
import type { Reply } from "../../../guards/calls/request.ts";
import type { Answer, DeclaredHook, HookPoint } from "../../../guards/hooks/declared.ts";
import { isDone } from "../../../guards/hooks/record.ts";
import { runOf } from "../../../guards/hooks/run.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import type { Handover, HandoverHook, HookProgress } from "./schema.ts";

const BACKOFF = { firstMs: 5000, longestMs: 5000 };
const HIGHEST_SUCCESS = 202;

/** `phase` is what the request calls the moment. */
const POINTS: Record<HandoverHook["type"], { when: HookPoint; phase?: string }> = {
  "initialize-rollout": { when: "BeforeRelease", phase: "initializing" },
  "pre-batch-rollout": { when: "BeforeStep", phase: "batchInitializing" },
  "post-batch-rollout": { when: "AfterStep", phase: "batchFinalizing" },
  "finalize-rollout": { when: "Ended" },
};

const FINAL_PHASES: Record<Outcome, string> = {
  Promoted: "finalising",
  Skipped: "finalising",
  RolledBack: "rolloutFailing",
  Aborted: "rolloutFailing",
  Abandoned: "rolloutAbandoning",
  Superseded: "rolloutAbandoning",
};

/** All the webhooks of one moment are one hook, since KubeVela calls them all again after any failure. */
export function hooksOf({ metadata: { name, namespace }, spec }: Handover, release: Release): DeclaredHook[] {
  const { outcome = "Abandoned" } = viewOf(release);
  const at = (type: HandoverHook["type"], batch?: number): DeclaredHook[] => {
    const { when, phase = FINAL_PHASES[outcome] } = POINTS[type];
    const calls = [...(spec.hooks ?? []), ...(spec.batches?.[batch ?? -1]?.hooks ?? [])]
      .filter((hook) => hook.type === type)
      .map((hook) => {
        const { url, method = "POST", metadata } = hook;
        const body = method === "GET" ? undefined : JSON.stringify({ name, namespace, phase, metadata });
        return {
          request: () => ({ method, url, headers: { "content-type": "application/json" }, body }),
          read: (reply: Reply) => read(hook, reply),
        };
      });
    if (calls.length === 0) return [];
    const action = { type: "http", calls, backoff: BACKOFF, failureThreshold: Infinity } as const;
    const place =
      batch === undefined ? { name: type } : { name: `${type} of batch ${batch}`, steps: [batch + 1] };
    return [{ ...place, when, action }];
  };
  // An edit may have added batches that the Release's plan gets only in this pass.
  const length = Math.max(release.spec.plan.steps.length, spec.batches?.length ?? spec.numBatches ?? 1);
  return [
    ...at("initialize-rollout"),
    ...Array.from({ length }).flatMap((_, batch) => [
      ...at("pre-batch-rollout", batch),
      ...at("post-batch-rollout", batch),
    ]),
    ...at("finalize-rollout"),
  ];
}

/** The Release's records, as the Handover's status shows them. */
export function hookProgress(handover: Handover, release: Release): HookProgress {
  const { guarding } = release.status;
  const runs = hooksOf(handover, release).flatMap(
    (hook) => (guarding && runOf(hook, guarding, hook.steps?.[0] ?? 0)) ?? [],
  );
  const failing = runs.findLast((run) => !isDone(run) && run.failures);
  return {
    release: release.metadata.uid ?? "",
    passed: runs.filter(isDone).map(({ name }) => name),
    ...(failing && { failures: failing.failures, failure: failing.message, retryAt: failing.nextAt }),
  };
}

function read({ name, expectedStatus }: HandoverHook, reply: Reply): Answer {
  const { status = Infinity } = reply;
  const passes = expectedStatus ? expectedStatus.includes(status) : status <= HIGHEST_SUCCESS;
  const words = reply.ok ? `it answered ${status}` : reply.error;
  return { result: passes ? "pass" : "fail", message: `${name}: ${words}` };
}
