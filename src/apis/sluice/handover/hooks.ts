// KubeVela's webhooks. They can block a release, but never fail it.

import { hasBegun, isInPlace, isOverridden, isTakenBack, type Progress } from "../../../engine/progress.ts";
import type { StepBlocker } from "../../../engine/step-guard.ts";
import type { Reply } from "../../../guards/calls/request.ts";
import type { Environment } from "../../../release/environment.ts";
import type { Release } from "../../../release/schema.ts";
import type { Handover, HandoverHook, HookProgress } from "./schema.ts";

const RETRY_MS = 5000;
const HIGHEST_SUCCESS = 202;

/** The hooks of one moment. They pass together. */
interface HookPoint {
  id: string;
  /** What the request calls the moment. */
  phase: string;
  hooks: HandoverHook[];
}

export function hookProgress({ status }: Handover, { metadata: { uid = "" } }: Release): HookProgress {
  return status?.hooks?.release === uid ? status.hooks : { release: uid, passed: [] };
}

export function hookGate(handover: Handover, release: Release): StepBlocker | undefined {
  const known = hookProgress(handover, release);
  return (progress, point) => {
    const stage = isOverridden(progress) ? undefined : firstDue(stagesAt(handover, progress, point), known);
    return stage && { reason: waitingFor(stage, known) };
  };
}

export interface HookRound {
  progress: HookProgress;
  /** Set while a stage has yet to pass. */
  waiting?: string;
}

/** Calls the hooks that the release is waiting for, in order. */
export function callHooks(handover: Handover, release: Release, { ask, now }: Environment): HookRound {
  const known = hookProgress(handover, release);
  const { progress } = release.status;
  const point = pointOf(release);
  const stage = point && firstDue(stagesAt(handover, progress, point), known);
  if (!stage) return { progress: known };
  const { failures = 0, retryAt = now } = known;
  const waiting = { progress: known, waiting: waitingFor(stage, known) };
  if (now < retryAt) return waiting;

  const { name, namespace } = handover.metadata;
  for (const [index, hook] of stage.hooks.entries()) {
    const { url, method = "POST", metadata } = hook;
    const reply = ask?.({
      occasion: [known.release, stage.id, failures, index].join(),
      method,
      url,
      headers: { "content-type": "application/json" },
      body: method === "GET" ? undefined : JSON.stringify({ name, namespace, phase: stage.phase, metadata }),
    });
    if (!reply) return waiting;
    if (passes(hook, reply)) continue;
    const failure = `${hook.name}: ${reply.ok ? `it answered ${reply.status}` : reply.error}`;
    return { ...waiting, progress: { ...known, failures: failures + 1, failure, retryAt: now + RETRY_MS } };
  }
  return { ...waiting, progress: { release: known.release, passed: [...known.passed, stage.id] } };
}

type Point = "enter" | "leave" | "end";

function pointOf({ spec, status: { progress } }: Release): Point | undefined {
  if (progress.endedAt !== undefined) return "end";
  if (progress.outcome || spec.plan.paused) return undefined;
  if (!hasBegun(progress)) return "enter";
  return !isInPlace(progress) ? undefined : "leave";
}

function stagesAt({ spec }: Handover, { step, outcome }: Progress, point: Point): HookPoint[] {
  const all = [...(spec.hooks ?? []), ...(spec.batches?.[step - 1]?.hooks ?? [])];
  const stage = (type: HandoverHook["type"], phase: string, suffix = ""): HookPoint => ({
    id: type + suffix,
    phase,
    hooks: all.filter((hook) => hook.type === type),
  });
  const ofBatch = ` of batch ${step - 1}`;
  if (point === "leave") return [stage("post-batch-rollout", "batchFinalizing", ofBatch)];
  if (point === "end") {
    const failed = isTakenBack(outcome) ? "rolloutFailing" : "rolloutAbandoning";
    return [
      stage("finalize-rollout", outcome === "Promoted" || outcome === "Skipped" ? "finalising" : failed),
    ];
  }
  const first = step === 1 ? [stage("initialize-rollout", "initializing")] : [];
  return [...first, stage("pre-batch-rollout", "batchInitializing", ofBatch)];
}

function firstDue(stages: HookPoint[], { passed }: HookProgress): HookPoint | undefined {
  return stages.find(({ id, hooks }) => hooks.length > 0 && !passed.includes(id));
}

function waitingFor({ id }: HookPoint, { failure }: HookProgress): string {
  return `waiting for the hooks ${id}${failure ? `: ${failure}` : ""}`;
}

function passes({ expectedStatus }: HandoverHook, { status }: Reply): boolean {
  if (status === undefined) return false;
  return expectedStatus ? expectedStatus.includes(status) : status <= HIGHEST_SUCCESS;
}
