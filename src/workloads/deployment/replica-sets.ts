import {
  type Deployment,
  type Pod,
  POD,
  type PodTemplate,
  REPLICA_SET,
  type ReplicaSet,
} from "../../core/kinds.ts";
import { STABLE_REVISION } from "../../core/kruise-keys.ts";
import { isControlledBy, isDeleting } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Assumption } from "../../core/writes.ts";
import type { PodGroup, TargetState } from "../../engine/observation.ts";
import { isStopped } from "../holding/claim.ts";
import { type Revisions, sideBySide } from "../driver.ts";
import { inWords, isLive, isReady, mayServe, podProblem } from "../pods/readiness.ts";
import type { Target } from "../target.ts";
import { POD_TEMPLATE_HASH, sameTemplate, templateHash } from "../template.ts";
import { notedStable, unapprovedOf } from "../holding/note.ts";
import { readBatchStrategy } from "./strategy.ts";

export const SEQUENCE = "deployment.kubernetes.io/revision";
/** The Deployment's size when the ReplicaSet was last scaled. */
export const SIZED_FOR = "deployment.kubernetes.io/desired-replicas";

/** One of a Deployment's ReplicaSets, with its pods. */
export interface PodSet {
  replicaSet: ReplicaSet;
  hash: string;
  /** How many pods it is asked for. */
  size: number;
  /** Pods that are sure to stay available, though the caches of pods and ReplicaSets may disagree. */
  available: number;
  /** More pods that may be available, since one of those caches says so. */
  unsure?: number;
  pods: Pod[];
}

/** Newest first. */
export function podSetsOf(deployment: Deployment, snapshot: Snapshot): PodSet[] {
  const scope = { namespace: deployment.metadata.namespace, selector: deployment.spec.selector };
  const allPods = snapshot.list<Pod>({ ...POD, ...scope });
  return snapshot
    .list<ReplicaSet>({ ...REPLICA_SET, ...scope })
    .filter((replicaSet) => isControlledBy(replicaSet, deployment) && !isDeleting(replicaSet))
    .toSorted((a, b) => sequenceOf(b) - sequenceOf(a) || a.metadata.name.localeCompare(b.metadata.name))
    .map((replicaSet) => {
      const { metadata, spec, status } = replicaSet;
      const pods = allPods.filter((pod) => isControlledBy(pod, replicaSet));
      const size = spec.replicas ?? 1;
      const counts = [status?.availableReplicas ?? 0, pods.filter(isReady).length];
      const available = Math.min(size, ...counts);
      const unsure = Math.min(size, Math.max(...counts)) - available;
      return { replicaSet, hash: metadata.labels?.[POD_TEMPLATE_HASH] ?? "", size, available, unsure, pods };
    });
}

export function knownSets({ metadata, spec }: Deployment, snapshot: Snapshot): Assumption {
  const query = { ...REPLICA_SET, namespace: metadata.namespace, selector: spec.selector };
  const objects = snapshot.list(query).map(({ metadata: { name, uid, generation } }) => ({
    ...REPLICA_SET,
    metadata: { name, uid, generation },
  }));
  return { query, objects };
}

export function sequenceOf(replicaSet: ReplicaSet): number {
  return Number(replicaSet.metadata.annotations?.[SEQUENCE]) || 0;
}

export function replicasOf(deployment: Deployment): number {
  return deployment.spec.replicas ?? 1;
}

export function runsTemplateOf(deployment: Deployment, set: PodSet | undefined): boolean {
  return set !== undefined && sameTemplate(set.replicaSet.spec.template, deployment.spec.template);
}

/**
 * The hash that a revision has now. When its ReplicaSet is lost, as in a restore, Kubernetes makes another for the
 * same template, and may not hash it as before.
 */
export function currentHash(sets: PodSet[], hash: string, template: PodTemplate | undefined): string {
  if (!template || sets.some((set) => set.hash === hash)) return hash;
  return sets.findLast(({ replicaSet }) => sameTemplate(replicaSet.spec.template, template))?.hash ?? hash;
}

export function livePods(sets: (PodSet | undefined)[]): Pod[] {
  return sets.flatMap((set) => set?.pods.filter(isLive) ?? []);
}

export function groupOfSets(given: (PodSet | undefined)[]): PodGroup {
  const sets = given.filter((set) => set !== undefined);
  const failure = sets
    .flatMap(({ replicaSet, size }) => (size > 0 ? (replicaSet.status?.conditions ?? []) : []))
    .find(({ type, status }) => type === "ReplicaFailure" && status === "True");
  return {
    pods: sets.reduce((sum, { size, pods }) => sum + Math.max(size, pods.filter(mayServe).length), 0),
    ready: sets.reduce((sum, { available }) => sum + available, 0),
    problem: podProblem(livePods(sets)) ?? (failure && inWords(failure)),
  };
}

/**
 * The stable set is to have every replica, though scaling may have left it short, or the cache may show it so.
 * Pods that fail are not waited for, or one of them would keep traffic on a rejected revision for ever.
 */
export function besideStable(deployment: Deployment, set: PodSet | undefined): ReturnType<typeof sideBySide> {
  const [replicas, stable, pods] = [replicasOf(deployment), groupOfSets([set]), livePods([set])];
  const coming = stable.problem ? pods.filter((pod) => !podProblem([pod])).length : replicas;
  return { ...sideBySide(replicas, { pods: set ? coming : 0, ready: stable.ready }), stable };
}

/**
 * The stable revision goes by its ReplicaSet's hash, and the latest by ours. After an interrupted update
 * several have pods, and the one that serves most is stable.
 */
export function deploymentRevisions(
  deployment: Deployment,
  snapshot: Snapshot,
  stable?: string,
): Revisions | undefined {
  const sets = podSetsOf(deployment, snapshot);
  const empty = sets.every(({ size }) => size === 0);
  if (empty && mustHavePods(deployment, sets)) return undefined;
  const latest = templateHash(deployment.spec.template);
  // It was updated, or restored, before it had a set.
  const from = sets.length === 0 ? notedStable(deployment) : undefined;
  if (from && !sameTemplate(from, deployment.spec.template))
    return { stable: stable ?? templateHash(from), latest, stableTemplate: from };
  const byService = sets.toSorted((a, b) => b.available - a.available || b.size - a.size);
  const known = knownStable(deployment, sets, stable);
  const dormant = empty ? dormantRevision(deployment, sets, known) : undefined;
  const serving = dormant
    ? sets.find(({ hash }) => hash === dormant)
    : (sets.find(({ hash, size }) => hash === known && size > 0) ?? byService[0]);
  return {
    stable: dormant ?? serving?.hash ?? "",
    latest,
    stableTemplate: serving?.replicaSet.spec.template,
    settled: runsTemplateOf(deployment, serving) || (empty && !dormant),
  };
}

/** A release that stopped short may have left most pods on a revision that never passed its last step. */
function knownStable(deployment: Deployment, sets: PodSet[], given?: string): string | undefined {
  const named = given ?? (readBatchStrategy(deployment) && deployment.metadata.labels?.[STABLE_REVISION]);
  const noted = unapprovedOf(deployment);
  return named && named === noted?.stableRevision ? currentHash(sets, named, noted.stableTemplate) : named;
}

/** An update that was held stays so with no pods, or the next scaling would give it all of them. */
function dormantRevision(deployment: Deployment, sets: PodSet[], known?: string): string | undefined {
  if (replicasOf(deployment) > 0 || !isStopped(deployment)) return undefined;
  return known ?? sets.find(({ replicaSet }) => replicaSet.metadata.annotations?.[SIZED_FOR] === "0")?.hash;
}

/**
 * Kubernetes makes a set for a Deployment that is not paused, and fills one even while it is. So a cache that shows
 * none filled is behind.
 */
function mustHavePods(deployment: Deployment, sets: PodSet[]): boolean {
  const { metadata, spec, status } = deployment;
  const reported = (status?.observedGeneration ?? 0) >= (metadata.generation ?? 0);
  return (
    replicasOf(deployment) > 0 && (!spec.paused || sets.length > 0 || !reported || Boolean(status?.replicas))
  );
}

export function isDeploymentAt(deployment: Deployment, revision: string): boolean {
  return templateHash(deployment.spec.template) === revision;
}

/** Templates are compared where we can, since an upgraded API server may add defaults that change a hash. */
export function templateRole(
  deployment: Deployment,
  sets: PodSet[],
  target: Target,
): TargetState["template"] {
  const runs = (hash: string): boolean =>
    runsTemplateOf(
      deployment,
      sets.find((set) => set.hash === hash),
    );
  if (isDeploymentAt(deployment, target.revision) || runs(target.revision)) return "released";
  const stable = runs(target.stableRevision) || sameTemplate(deployment.spec.template, target.stableTemplate);
  return stable ? "stable" : "newer";
}
