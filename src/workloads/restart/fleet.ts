// A workload's pods as a restart sees them: in groups that one controller keeps full, with the user's own limits.

import { type Deployment, DEPLOYMENT, type Pod, type ReplicaSet } from "../../core/kinds.ts";
import { type KubeObject, nameOf, refOf, sameKind } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { type Amount, resolveAmount } from "../../engine/amounts.ts";
import { podSetsOf, replicasOf } from "../deployment/replica-sets.ts";
import { type Limits, limitsOf, readBatchStrategy } from "../deployment/strategy.ts";
import { listCopies } from "../drivers/copy/copies.ts";
import { DEPLOYMENT_SETTINGS, NEVER, userSettings } from "../drivers/surge/settings.ts";
import { unapprovedOf } from "../holding/note.ts";
import { isCaughtUp, isServing, workloadPodsOf } from "../owned-pods/pods.ts";
import { isReady } from "../pods/readiness.ts";
import { layoutOf } from "../profiles/known.ts";
import { readField } from "../profiles/profile.ts";
import { sameTemplate } from "../template.ts";
import { whyAnotherRevision } from "./comes-back.ts";

export interface Group {
  /** How many pods it is asked for. */
  size: number;
  /** Terminating ones are included. */
  pods: Pod[];
  /** Given if it is a ReplicaSet's. No other controller takes in a pod that it did not make. */
  replicaSet?: ReplicaSet;
  /** Why the pod would not, or must not, come back at its revision, if so. */
  whyNotBack(pod: Pod): string | undefined;
}

export interface Fleet {
  workload: KubeObject;
  replicas: number;
  /** The workload's own come first, and then those of its canary copies. */
  groups: Group[];
  /** How many more pods than its replicas the workload runs by a rolling update. */
  surged: number;
  /** Its controller has yet to see its spec, so nothing is known of the pods that it would make. */
  isBehind?: boolean;
  limitsFor(size: number): Limits;
  minReadySeconds: number;
  isReady(pod: Pod): boolean;
}

export function fleetOf(workload: KubeObject, snapshot: Snapshot): Fleet {
  const copies = listCopies(refOf(workload), snapshot);
  return sameKind(workload, DEPLOYMENT)
    ? deploymentFleet(workload as Deployment, copies as Deployment[], snapshot)
    : podOwnerFleet(workload, copies, snapshot);
}

function deploymentFleet(deployment: Deployment, copies: Deployment[], snapshot: Snapshot): Fleet {
  const noted = unapprovedOf(deployment);
  const isRejected = ({ spec }: ReplicaSet): boolean =>
    noted?.rejection !== undefined && !sameTemplate(spec.template, noted.stableTemplate ?? spec.template);
  const groupsOf = (each: Deployment): Group[] =>
    podSetsOf(each, snapshot)
      .filter(({ size }) => size > 0)
      .toReversed()
      .map(({ size, pods, replicaSet }) => ({
        size,
        pods,
        replicaSet,
        whyNotBack: () =>
          isRejected(replicaSet) ? "its revision is rejected, and on its way out" : undefined,
      }));
  const own = groupsOf(deployment);
  const replicas = replicasOf(deployment);
  const { type, minReadySeconds = 0, ...settings } = userSettings(deployment, DEPLOYMENT_SETTINGS);
  const batches = readBatchStrategy(deployment);
  const rolling = batches ? batches.rollingUpdate : type === "Recreate" ? undefined : settings;
  // Blue-green's second set of pods is not counted against `maxSurge`.
  const isBlueGreen = deployment.spec.minReadySeconds === NEVER;
  return {
    workload: deployment,
    replicas,
    groups: [...own, ...copies.flatMap(groupsOf)],
    surged: isBlueGreen ? 0 : Math.max(0, own.reduce((sum, { size }) => sum + size, 0) - replicas),
    limitsFor: (size) => limitsOf(rolling, size),
    minReadySeconds,
    isReady,
  };
}

function podOwnerFleet(workload: KubeObject, copies: KubeObject[], snapshot: Snapshot): Fleet {
  const profile = layoutOf(workload, snapshot);
  if (profile.podOwner)
    throw new Problem(`${nameOf(workload)} has no pods of its own: restart its ${profile.podOwner}s`);
  const own = workloadPodsOf(profile, workload, snapshot);
  const paths = {
    maxUnavailable: profile.maxUnavailable,
    minReadySeconds: profile.availability?.minReadySeconds,
  };
  const { maxUnavailable = 1, minReadySeconds = 0 } = userSettings(workload, paths);
  const surges = Boolean(readField<Amount>(workload, profile.maxUnavailable?.replace(/\w+$/, "maxSurge")));
  return {
    workload,
    replicas: own.replicas,
    groups: [own, ...copies.map((copy) => workloadPodsOf(profile, copy, snapshot))].map((owned) => ({
      size: owned.replicas,
      pods: owned.pods,
      whyNotBack: whyAnotherRevision(owned, snapshot),
    })),
    surged: 0,
    isBehind: ![workload, ...copies].every((each) => isCaughtUp(profile, each)),
    limitsFor: (size) => ({
      surge: 0,
      // As in Kubernetes, it rounds down to 0 only for a workload that can add pods.
      unavailable: Math.max(surges ? 0 : 1, resolveAmount(maxUnavailable, size, Math.floor)),
    }),
    minReadySeconds,
    isReady: (pod) => isServing(own, pod),
  };
}
