// The objects that a rehearsal starts with, picked from the user's files.

import { isWorkloadOwner } from "../apis/holders.ts";
import { notInFiles } from "../apis/kind.ts";
import { registered, traitsOf } from "../apis/registry.ts";
import { CRD, DEPLOYMENT, POD, type PodTemplate, SERVICE } from "../core/kinds.ts";
import { type KubeObject, mark, nameOf, sameKind } from "../core/objects.ts";
import { Problem } from "../core/problem.ts";
import { layoutOf, workloadKinds } from "../workloads/profiles/known.ts";
import { COLLA_SET_CRD, PARTITION_COUNTS } from "../workloads/profiles/learned.ts";
import { type Profile, readField, unpause, writeField } from "../workloads/profiles/profile.ts";
import type { Objects } from "./cluster/memory-cluster.ts";
import { NEXT, type Setup } from "./rehearsal.ts";

/** A rehearsal's time grows with the square of the pods. */
const MAX_PODS = 1000;

/** A CollaSet's partition has changed its meaning between versions. Without its CRD in the files, assume the latest. */
const COLLA_SET_TODAY = {
  ...CRD,
  metadata: { name: COLLA_SET_CRD.name, annotations: { [PARTITION_COUNTS]: "oldPods" } },
  spec: { versions: [] },
};

/** `replicas` replaces the number of pods that each workload has at the start. */
export function setupOf(objects: Objects, given: KubeObject, replicas: number | undefined): Setup {
  const owner = runnable(given);
  const start = traitsOf(owner)?.rehearse?.(owner, objects) ?? {};
  const { serving = namedWorkloads(objects, owner), waiting, resizes, finalSize } = start;
  const [first, ...more] = serving.map((each) => running(objects, each, replicas));
  if (!first) throw new Problem(`no workload of ${nameOf(owner)} is in these files: add theirs with -f`);
  requireFew(objects, [first, ...more], finalSize);
  const next = waiting ? [withoutPods(objects, running(objects, waiting, replicas))] : [];
  return { owner, others: othersFor(objects, owner), workloads: [first, ...more, ...next], resizes };
}

/** The field with the number of pods. A DaemonSet has none, so the rehearsal gives it `spec.replicas`. */
export function sizePath({ replicas }: Profile): string {
  return replicas.startsWith("spec.") ? replicas : "spec.replicas";
}

function runnable(given: KubeObject): KubeObject {
  const object = structuredClone(given);
  const { unrehearsed = [], owner } = registered(object) ?? {};
  const { disabled, paused } = owner?.steering ?? {};
  for (const path of [...unrehearsed, disabled, paused]) if (path) writeField(object, path, undefined);
  // No gateway runs here, so a route that was exported from a cluster would wait for its next report for ever.
  for (const parent of readField<{ conditions?: unknown }[]>(object, "status.parents") ?? [])
    delete parent.conditions;
  return object;
}

function othersFor(objects: Objects, owner: KubeObject): KubeObject[] {
  const { namespace } = owner.metadata;
  // A policy finds routes in other namespaces too.
  const mayBeRoute = (object: KubeObject): boolean =>
    isWorkloadOwner(owner) && !registered(object) && !sameKind(object, SERVICE);
  const active = [POD, ...workloadKinds(objects)];
  const others = objects
    .all()
    .filter(
      (each) =>
        (each.metadata.namespace ?? namespace) === namespace || each.kind === "ConfigMap" || mayBeRoute(each),
    )
    .filter(
      (object) =>
        !traitsOf(object) &&
        !object.kind.endsWith("RolloutGuard") &&
        !readField(object, "spec.template.spec"),
    )
    .filter((object) => !active.some((kind) => sameKind(kind, object)));
  return [...others.map(runnable), ...(objects.get(COLLA_SET_CRD) ? [] : [COLLA_SET_TODAY])];
}

function namedWorkloads(objects: Objects, owner: KubeObject): KubeObject[] {
  if (isWorkloadOwner(owner)) return [owner];
  return (traitsOf(owner)?.workloads(owner) ?? []).map((ref) => {
    const workload = objects.get({ ...ref, namespace: owner.metadata.namespace, cluster: undefined });
    if (!workload) throw notInFiles(ref);
    return workload;
  });
}

/** The workload as it serves before the release. */
function running(objects: Objects, given: KubeObject, replicas: number | undefined): KubeObject {
  const profile = layoutOf(given, objects);
  if (profile.podOwner)
    throw new Problem(`a ${given.kind} has no pods of its own, so it cannot be rehearsed`);
  const workload = structuredClone(given);
  if (replicas !== undefined) writeField(workload, sizePath(profile), replicas);
  unpause(profile, workload);
  // `sluice prepare` writes a partition that holds every pod.
  const { path, hold } = profile.partition ?? {};
  if (path && readField(workload, path) === hold) writeField(workload, path, undefined);
  return workload;
}

function requireFew(objects: Objects, workloads: KubeObject[], atEnd = 0): void {
  const sizes = workloads.map((each) => readField<number>(each, sizePath(layoutOf(each, objects))) ?? 1);
  const atStart = sizes.reduce((sum, size) => sum + size, 0);
  if (Math.max(atStart, atEnd) > MAX_PODS)
    throw new Problem(`a plan can have ${MAX_PODS} pods at most: give a smaller number with --replicas`);
}

/** Gives it the next template and no pods, as `sluice prepare` does. */
function withoutPods(objects: Objects, draft: KubeObject): KubeObject {
  const profile = layoutOf(draft, objects);
  mark(readField<PodTemplate>(draft, profile.template) ?? {}, "annotations", { [NEXT]: "true" });
  if (sameKind(draft, DEPLOYMENT)) writeField(draft, "spec.paused", true);
  else writeField(draft, profile.replicas, 0);
  return draft;
}
