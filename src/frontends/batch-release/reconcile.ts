// A BatchRelease that a user made. One that belongs to a Rollout is only a view of its release.

import { BATCH_RELEASE } from "../../api/kinds.ts";
import type { BatchRelease, BatchReleaseStatus } from "../../api/kruise/batch-release.ts";
import { BATCH_RELEASE_FINALIZER } from "../../api/kruise/keys.ts";
import { controllerReference, isDeleting, setFinalizer } from "../../api/objects.ts";
import type { Release } from "../../api/sluice/release.ts";
import { create, edit, editStatus } from "../../api/writes.ts";
import type { Environment } from "../../release/environment.ts";
import type { Mandate } from "../../release/mandate.ts";
import { pass } from "../../release/pass.ts";
import { isOpen, prune, record, releasesOf, supersede } from "../../release/records.ts";
import { claimantOf, isDetached } from "../../workloads/claim.ts";
import type { Actions, Key } from "../actions.ts";
import { proceed } from "../proceed.ts";
import { isView } from "../rollout/batch-view.ts";
import { showingSetbacks, type StatusLine } from "../setbacks.ts";
import { endedMessage } from "../words.ts";
import { begin } from "./begin.ts";
import { batchPlanOf, NO_BATCHES } from "./plan.ts";
import { batchStatus, observedSpec } from "./status.ts";

export function reconcileBatchRelease(key: Key, environment: Environment): Actions {
  const found = environment.snapshot.get<BatchRelease>({ ...BATCH_RELEASE, ...key });
  const batchRelease = found && !isView(found) ? found : undefined;
  const status: StatusLine | undefined = batchRelease && {
    message: batchRelease.status?.message,
    show: (message) => restate(batchRelease, message),
  };
  return showingSetbacks(() => reconcile(key, batchRelease, environment), status, environment);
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
  if (batchRelease.status?.phase === "Completed") return {};
  return { record: [create(begin(batchRelease, releases, environment.snapshot))] };
}

function run(
  release: Release,
  batchRelease: BatchRelease | undefined,
  earlier: Release[],
  environment: Environment,
): Actions {
  const result = pass(release, mandateOf(release, batchRelease), environment);
  if (result.state === "superseded")
    return batchRelease
      ? { record: [create(begin(batchRelease, earlier, environment.snapshot, result.release))] }
      : {};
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
  const { batches, batchPartition, finalizingPolicy, rolloutID } = batchRelease?.spec.releasePlan ?? {};
  const finalizing = batchPartition === undefined;
  const deleting = !batchRelease || isDeleting(batchRelease);
  const waits = finalizingPolicy === "WaitResume";
  // A workload that was handed back rolls by itself, so setting `batchPartition` again must not take it back.
  const leaving = finalizing || status.progress.handBack !== undefined;
  const removedByForce = { ...spec.plan, keepsHold: true };
  return {
    plan: batchRelease ? batchPlanOf(batchRelease, target, spec.plan) : removedByForce,
    id: rolloutID || spec.id,
    commands: finalizing && !deleting ? [{ type: "promote" }] : [],
    abandoned: deleting || (finalizing && !waits),
    claimant: batchRelease ? controllerReference(batchRelease) : { ...spec.owner, controller: true },
    gate: !finalizing && !batches?.length ? () => ({ reason: NO_BATCHES }) : undefined,
    isHeld: (workload) => !isDetached(workload) && (!leaving || claimantOf(workload)?.uid === spec.owner.uid),
  };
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
