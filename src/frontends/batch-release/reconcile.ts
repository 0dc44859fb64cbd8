// A BatchRelease that a user made. One that belongs to a Rollout is only a view of its release.

import { DETACH } from "../../api/keys.ts";
import { BATCH_RELEASE } from "../../api/kinds.ts";
import type { BatchRelease, BatchReleaseStatus } from "../../api/kruise/batch-release.ts";
import { BATCH_RELEASE_FINALIZER, ORIGINAL_DEPLOYMENT_STRATEGY } from "../../api/kruise/keys.ts";
import { controllerReference, isDeleting, ownerReference, setFinalizer } from "../../api/objects.ts";
import { attempt, Problem } from "../../api/problem.ts";
import type { Release, ReleaseSpec } from "../../api/sluice/release.ts";
import { create, edit, editStatus } from "../../api/writes.ts";
import type { Environment } from "../../release/environment.ts";
import type { Mandate } from "../../release/mandate.ts";
import { pass } from "../../release/pass.ts";
import { isOpen, newRelease, prune, record, releasesOf, supersede } from "../../release/records.ts";
import { progressOf, targetOf } from "../../release/start.ts";
import { claimantOf } from "../../workloads/claim.ts";
import { findWorkload, mechanismFor } from "../../workloads/drivers.ts";
import { isUpdate } from "../../workloads/unchanged.ts";
import type { Actions, Key } from "../actions.ts";
import { proceed } from "../proceed.ts";
import { isView } from "../rollout/batch-view.ts";
import { endedMessage, unreportedRefusal } from "../words.ts";
import { batchPlanOf, batchStyleOf } from "./plan.ts";
import { batchStatus, observedSpec } from "./status.ts";

export function reconcileBatchRelease(key: Key, environment: Environment): Actions {
  const found = environment.snapshot.get<BatchRelease>({ ...BATCH_RELEASE, ...key });
  const batchRelease = found && !isView(found) ? found : undefined;
  const actions = attempt(() => reconcile(key, batchRelease, environment));
  if (!batchRelease) {
    if (actions instanceof Problem) throw actions;
    return actions;
  }
  if (actions instanceof Problem) return restate(batchRelease, actions.message);
  const message = unreportedRefusal(actions, environment.refusal, batchRelease.status?.message);
  return message ? { ...restate(batchRelease, message), reportsRefusal: true } : actions;
}

function reconcile(key: Key, batchRelease: BatchRelease | undefined, environment: Environment): Actions {
  const releases = releasesOf(environment.snapshot, { ...BATCH_RELEASE, ...key });
  const [open, successor] = releases.filter(isOpen);
  if (open && successor) return { record: supersede(open, environment.now) };
  if (open)
    return run(
      open,
      batchRelease?.metadata.uid === open.spec.owner.uid ? batchRelease : undefined,
      releases,
      environment,
    );

  const deleting = !batchRelease || isDeleting(batchRelease);
  const pruned = prune(releases, deleting ? 0 : 1);
  if (pruned.length > 0) return { writes: pruned };
  if (!batchRelease) return { done: true };
  const finalizer = edit(batchRelease, (draft) => setFinalizer(draft, BATCH_RELEASE_FINALIZER, !deleting));
  if (deleting || finalizer.length > 0) return { writes: finalizer };

  const ended = releases.find(({ spec }) => spec.owner.uid === batchRelease.metadata.uid);
  if (ended)
    return report(batchRelease, { ...batchRelease.status, phase: "Completed", message: endedMessage(ended) });
  return batchRelease.status?.phase === "Completed" ? {} : begin(batchRelease, releases, environment);
}

function run(
  release: Release,
  batchRelease: BatchRelease | undefined,
  earlier: Release[],
  environment: Environment,
): Actions {
  const result = pass(release, mandateOf(release, batchRelease), environment);
  if (result.state === "superseded")
    return batchRelease ? begin(batchRelease, earlier, environment, result.release) : {};
  const recorded = record(release, result.release);
  if (result.state === "ended") return { record: recorded };
  const status = batchRelease && batchStatus(batchRelease, result, environment);
  const writes = batchRelease ? editStatus(batchRelease, status) : [];
  const essence = (of?: BatchReleaseStatus): string =>
    [
      of?.observedGeneration,
      of?.phase,
      of?.canaryStatus?.currentBatch,
      of?.canaryStatus?.batchState === "Ready",
    ].join();
  const urgent = essence(status) !== essence(batchRelease?.status);
  return { ...proceed(result, environment, urgent ? { writes } : { lazy: writes }), record: recorded };
}

function mandateOf({ spec, status }: Release, batchRelease: BatchRelease | undefined): Mandate {
  const [target] = spec.targets;
  const { batchPartition, finalizingPolicy, rolloutID } = batchRelease?.spec.releasePlan ?? {};
  const finalizing = batchPartition === undefined;
  const deleting = !batchRelease || isDeleting(batchRelease);
  const waits = finalizingPolicy === "WaitResume";
  // A workload that was handed back rolls by itself, so setting `batchPartition` again must not take it back.
  const leaving = finalizing || status.progress.handBack !== undefined;
  const removedByForce = { ...spec.plan, keepsHold: true };
  return {
    plan: batchRelease ? batchPlanOf(batchRelease, target) : removedByForce,
    id: rolloutID || spec.id,
    commands: finalizing && !deleting ? [{ type: "promote" }] : [],
    abandoned: deleting || (finalizing && !waits),
    claimant: batchRelease ? controllerReference(batchRelease) : { ...spec.owner, controller: true },
    isHeld: (workload) =>
      workload.metadata.annotations?.[DETACH] === undefined &&
      (!leaving || claimantOf(workload)?.uid === spec.owner.uid),
  };
}

function begin(
  batchRelease: BatchRelease,
  earlier: Release[],
  { snapshot }: Environment,
  interrupted?: Release,
): Actions {
  const { namespace = "" } = batchRelease.metadata;
  const { workloadRef, releasePlan } = batchRelease.spec;
  if (!workloadRef) throw new Problem("spec.workloadRef is missing: name the workload to release");
  if (!releasePlan.batches?.length)
    throw new Problem("spec.releasePlan.batches is empty: give at least one batch");
  const title = `${workloadRef.kind} ${workloadRef.name}`;
  const mechanism = mechanismFor(workloadRef, batchStyleOf(batchRelease));
  if (!mechanism) throw new Problem(`A ${workloadRef.kind} cannot be released in batches`);
  const workload = findWorkload(snapshot, { ...workloadRef, namespace });
  if (!workload) throw new Problem(`Waiting for ${title} to be created`);

  const start = targetOf({ workload, mechanism, interrupted }, snapshot);
  if (!start) throw new Problem(`Waiting for the controller of ${title} to see its update`);
  const target = {
    ...start.target,
    templatePatch: mechanism === "copy" ? releasePlan.patchPodTemplateMetadata : undefined,
  };
  const spec: Omit<ReleaseSpec, "sequence"> = {
    owner: ownerReference(batchRelease),
    id: releasePlan.rolloutID || target.revision,
    targets: [target],
    plan: batchPlanOf(batchRelease, target),
  };
  const progress = progressOf([target], interrupted);
  // Blue and green would be the same pods. There is at most an earlier surge to undo.
  if (mechanism === "surge" && !isUpdate(target)) {
    const surging = ORIGINAL_DEPLOYMENT_STRATEGY in (workload.metadata.annotations ?? {});
    if (!surging && !interrupted && releasePlan.batchPartition !== undefined)
      throw new Problem(`Waiting for ${title} to get a new template`);
    progress.outcome = "Skipped";
  }
  return { record: [create(newRelease({ namespace, snapshot }, spec, progress, earlier))] };
}

function report(batchRelease: BatchRelease, status: BatchReleaseStatus): Actions {
  return { writes: editStatus(batchRelease, { ...status, ...observedSpec(batchRelease) }) };
}

/** The present status, with another message. */
function restate(batchRelease: BatchRelease, message: string): Actions {
  return report(batchRelease, {
    phase: "Preparing",
    observedWorkloadReplicas: -1,
    ...batchRelease.status,
    message,
  });
}
