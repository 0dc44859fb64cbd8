import { ORIGINAL_DEPLOYMENT_STRATEGY } from "../../../core/kruise-keys.ts";
import { type Kind, nameOf, ownerReference } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { Environment } from "../../../release/environment.ts";
import type { NextRelease } from "../../../release/lifecycle/begin.ts";
import { hasLostRelease } from "../../../release/lifecycle/recovery.ts";
import { beginsAborted, servedOf } from "../../../release/lifecycle/served.ts";
import { requireStart } from "../../../release/lifecycle/start.ts";
import type { Release } from "../../../release/schema.ts";
import { mechanismFor } from "../../../workloads/drivers.ts";
import { findWorkload } from "../../../workloads/lookup.ts";
import { isUpdate, type Mechanism } from "../../../workloads/target.ts";
import type { BatchRelease } from "../schema/batch-release.ts";
import { batchPlanOf, batchStyleOf, NO_BATCHES } from "./plan.ts";

interface Subject extends Kind {
  name: string;
  mechanism: Mechanism;
}

/** What an `interrupted` release holds has to be handed back, so its workload and style outlast any edit. */
export function releaseFor(
  batchRelease: BatchRelease,
  snapshot: Snapshot,
  interrupted?: Release,
): NextRelease {
  const { namespace } = batchRelease.metadata;
  const { releasePlan } = batchRelease.spec;
  const { apiVersion, kind, name, mechanism } = interrupted?.spec.targets[0] ?? subjectOf(batchRelease);
  const workload = findWorkload(snapshot, { apiVersion, kind, namespace, name });
  if (!workload) throw new Problem(`Waiting for ${kind} ${name} to be created`);

  const start = requireStart({ workload, mechanism, interrupted }, snapshot);
  const templatePatch = mechanism === "copy" ? releasePlan.patchPodTemplateMetadata : undefined;
  const target = { ...start.target, templatePatch };
  // Blue and green would be the same pods. There is at most an earlier surge to undo.
  const skips = mechanism === "surge" && !isUpdate(target);
  const surging = ORIGINAL_DEPLOYMENT_STRATEGY in (workload.metadata.annotations ?? {});
  if (skips && !surging && !interrupted && releasePlan.batchPartition !== undefined)
    throw new Problem(`Waiting for ${nameOf(workload)} to get a new template`);
  return {
    owner: ownerReference(batchRelease),
    id: releasePlan.rolloutID || target.revision,
    starts: [{ ...start, target }],
    plan: batchPlanOf(batchRelease, target, interrupted?.spec.plan),
    interrupted,
    lost: !interrupted && !skips && beginsAborted(batchRelease),
    progress: skips ? { outcome: "Skipped" } : undefined,
  };
}

/** For one that is being deleted: what a lost release has left is taken back first. */
export function recoveryFor(batchRelease: BatchRelease, { snapshot }: Environment): NextRelease | undefined {
  const { namespace } = batchRelease.metadata;
  const workload = findWorkload(snapshot, { ...subjectOf(batchRelease), namespace });
  const isLost = servedOf(batchRelease) === "begun" && workload && hasLostRelease(workload, snapshot);
  return isLost ? releaseFor(batchRelease, snapshot) : undefined;
}

function subjectOf(batchRelease: BatchRelease): Subject {
  const { workloadRef, releasePlan } = batchRelease.spec;
  if (!workloadRef) throw new Problem("spec.workloadRef is missing: name the workload to release");
  if (!releasePlan.batches?.length) throw new Problem(NO_BATCHES);
  const mechanism = mechanismFor(workloadRef, batchStyleOf(batchRelease));
  if (!mechanism) throw new Problem(`A ${workloadRef.kind} cannot be released in batches`);
  return { ...workloadRef, mechanism };
}
