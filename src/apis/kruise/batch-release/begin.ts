import { ORIGINAL_DEPLOYMENT_STRATEGY } from "../../../core/kruise-keys.ts";
import { type Kind, nameOf, ownerReference } from "../../../core/objects.ts";
import { attempt, Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { create, type Write } from "../../../core/writes.ts";
import { draftRelease } from "../../../release/begin.ts";
import type { Release, ReleaseSpec } from "../../../release/schema.ts";
import { targetOf } from "../../../release/start.ts";
import { isDetached } from "../../../workloads/holding/claim.ts";
import { findWorkload, mechanismFor } from "../../../workloads/drivers.ts";
import type { Mechanism } from "../../../workloads/target.ts";
import { isInFlight } from "../../../workloads/holding/note.ts";
import { isUpdate } from "../../../workloads/drivers/wrappers/unchanged.ts";
import { isLostOrder, servedOf } from "../../served.ts";
import type { BatchRelease } from "../schema/batch-release.ts";
import { batchPlanOf, batchStyleOf, NO_BATCHES } from "./plan.ts";

interface Subject extends Kind {
  name: string;
  mechanism: Mechanism;
}

/** What an `interrupted` release holds has to be handed back, so its workload and style outlast any edit. */
export function begin(batchRelease: BatchRelease, snapshot: Snapshot, interrupted?: Release): Write[] {
  const { namespace = "" } = batchRelease.metadata;
  const { releasePlan } = batchRelease.spec;
  const { apiVersion, kind, name, mechanism } = interrupted?.spec.targets[0] ?? subjectOf(batchRelease);
  const workload = findWorkload(snapshot, { apiVersion, kind, namespace, name });
  if (!workload) throw new Problem(`Waiting for ${kind} ${name} to be created`);

  const start = targetOf({ workload, mechanism, interrupted }, snapshot);
  if (!start) throw new Problem(`Waiting for the controller of ${nameOf(workload)} to see its update`);
  const target = {
    ...start.target,
    templatePatch: mechanism === "copy" ? releasePlan.patchPodTemplateMetadata : undefined,
  };
  const spec: Omit<ReleaseSpec, "sequence"> = {
    owner: ownerReference(batchRelease),
    id: releasePlan.rolloutID || target.revision,
    targets: [target],
    plan: batchPlanOf(batchRelease, target, interrupted?.spec.plan),
  };
  // Blue and green would be the same pods. There is at most an earlier surge to undo.
  const skips = mechanism === "surge" && !isUpdate(target);
  const surging = ORIGINAL_DEPLOYMENT_STRATEGY in (workload.metadata.annotations ?? {});
  if (skips && !surging && !interrupted && releasePlan.batchPartition !== undefined)
    throw new Problem(`Waiting for ${nameOf(workload)} to get a new template`);
  const lost = !interrupted && !skips && isLostOrder(batchRelease);
  const progress = skips ? { outcome: "Skipped" as const } : undefined;
  const release = draftRelease({ namespace, spec, starts: [start], interrupted, lost, progress }, snapshot);
  return [{ ...create(release), assumes: start.assumes }];
}

/** For one that is being deleted: what a lost release has left is taken back first. */
export function recover(batchRelease: BatchRelease, snapshot: Snapshot): Write[] {
  const writes = attempt(() => {
    const { namespace } = batchRelease.metadata;
    const workload = findWorkload(snapshot, { ...subjectOf(batchRelease), namespace });
    const isLost =
      servedOf(batchRelease) === "begun" && workload && isInFlight(workload) && !isDetached(workload);
    return isLost ? begin(batchRelease, snapshot) : [];
  });
  return writes instanceof Problem ? [] : writes;
}

function subjectOf(batchRelease: BatchRelease): Subject {
  const { workloadRef, releasePlan } = batchRelease.spec;
  if (!workloadRef) throw new Problem("spec.workloadRef is missing: name the workload to release");
  if (!releasePlan.batches?.length) throw new Problem(NO_BATCHES);
  const mechanism = mechanismFor(workloadRef, batchStyleOf(batchRelease));
  if (!mechanism) throw new Problem(`A ${workloadRef.kind} cannot be released in batches`);
  return { ...workloadRef, mechanism };
}
