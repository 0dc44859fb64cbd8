// What differs between the canary copy of a Deployment, and that of a kind which owns its pods.

import { COPY_OF, PROMOTED_SET, REVISION } from "../../../core/keys.ts";
import { type Deployment, DEPLOYMENT, type Pod } from "../../../core/kinds.ts";
import { CANARY_DEPLOYMENT, CANARY_DEPLOYMENT_FINALIZER } from "../../../core/kruise-keys.ts";
import { type Kind, type KubeObject, mark, sameKind } from "../../../core/objects.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { PodGroup } from "../../../engine/observation.ts";
import { groupOfSets, podSetsOf, runsTemplateOf } from "../../deployment/replica-sets.ts";
import { originalStrategy, readBatchStrategy } from "../../deployment/strategy.ts";
import type { DriverContext } from "../../driver.ts";
import { claim } from "../../holding/claim.ts";
import { groupOfPods, workloadPodsOf } from "../../owned-pods/pods.ts";
import { isLive } from "../../pods/readiness.ts";
import { profileFor } from "../../profiles/built-in.ts";
import { hasPartition, type Profile, readField, writeField } from "../../profiles/profile.ts";
import { isUpdate, type Target } from "../../target.ts";
import { POD_TEMPLATE_HASH } from "../../template.ts";
import { restoreSettings } from "../partition/settings.ts";

export interface CopyKind<Workload extends KubeObject = KubeObject> {
  profile: Profile;
  /** The label on a copy that names its workload. */
  label: string;
  /** Keeps a copy that somebody deletes until the routes have left its pods. */
  finalizer?: string;
  /** What follows the workload's name in the copy's. */
  suffix(target: Target): string;
  podsOf(workload: Workload, snapshot: Snapshot): CopyPods;
  /** The last changes to a new copy, which has the workload's spec with the pods' labels patched in. */
  adapt(copy: Workload, workload: Workload, context: DriverContext): void;
}

export interface CopyPods {
  group: PodGroup;
  /** Terminating ones are included. */
  pods: Pod[];
  /** Their value of the label that tells revisions apart, once it is known. */
  revision?: string;
}

export function copyKindOf(kind: Kind): CopyKind {
  return sameKind(kind, DEPLOYMENT) ? DEPLOYMENT_COPY : profileCopy(profileFor(kind));
}

/** As Kruise Rollouts makes it, since clients look for it by name and label. */
const DEPLOYMENT_COPY: CopyKind<Deployment> = {
  profile: profileFor(DEPLOYMENT),
  label: CANARY_DEPLOYMENT,
  finalizer: CANARY_DEPLOYMENT_FINALIZER,
  suffix: ({ revision }) => revision,

  podsOf(deployment, snapshot) {
    const sets = podSetsOf(deployment, snapshot);
    return {
      group: groupOfSets(sets),
      pods: sets.flatMap(({ pods }) => pods),
      revision: sets.find((set) => runsTemplateOf(deployment, set))?.hash,
    };
  },

  adapt(copy, deployment, { target, claimant }) {
    const saved = readBatchStrategy(deployment);
    if (saved) copy.spec.strategy = originalStrategy(saved);
    delete copy.spec.paused;
    excludeStableSet(copy, target);
    // The set of the promotion has the hash of the copy's own.
    (copy.spec.selector.matchExpressions ??= []).push({ key: PROMOTED_SET, operator: "DoesNotExist" });
    claim(copy, claimant);
  },
};

/** Should the stable ReplicaSet lose its owner, a copy that selected it would adopt it and scale it to 0. */
function excludeStableSet({ spec: { selector, template } }: Deployment, target: Target): void {
  const { revision, stableRevision, stableTemplate } = target;
  if (isUpdate(target) && stableTemplate) {
    const others = { key: POD_TEMPLATE_HASH, operator: "NotIn", values: [stableRevision] };
    selector.matchExpressions = [...(selector.matchExpressions ?? []), others];
  } else if (!isUpdate(target) && stableRevision !== "") {
    // The copy has the stable template, so its ReplicaSet would get the stable hash. Another label tells them apart.
    selector.matchLabels = { ...selector.matchLabels, [REVISION]: revision };
    mark(template, "labels", { [REVISION]: revision });
  }
}

/** As KusionStack makes it: one name for every revision. */
function profileCopy(profile: Profile): CopyKind {
  return {
    profile,
    label: COPY_OF,
    suffix: () => "canary",

    podsOf(workload, snapshot) {
      const owned = workloadPodsOf(profile, workload, snapshot);
      const { pods, replicas } = owned;
      const group = groupOfPods(owned, pods);
      return {
        group: { ...group, pods: Math.max(group.pods, replicas) },
        pods,
        revision: pods.find(isLive)?.metadata.labels?.[profile.revisionLabel],
      };
    },

    adapt(copy, _workload, { target }) {
      if (hasPartition(profile)) restoreSettings(profile, copy);
      for (const path of profile.notCopied ?? []) writeField(copy, path, undefined);
      // With these in its selector, the copy cannot adopt the pods of the workload.
      const labels = { ...target.templatePatch?.labels, ...copy.metadata.labels };
      const matchLabels = `${profile.selector}.matchLabels`;
      writeField(copy, matchLabels, { ...readField<object>(copy, matchLabels), ...labels });
      mark(copy, "labels", labels);
    },
  };
}
