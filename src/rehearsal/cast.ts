// What an owner's release needs on the stage, from the files. Pure.

import type { BatchRelease } from "../apis/kruise/schema/batch-release.ts";
import { findFleet } from "../apis/kusionstack/fleet.ts";
import type { KusionStackRollout } from "../apis/kusionstack/schema/rollout.ts";
import { apiOf, isRun } from "../apis/registry.ts";
import { isInPlace } from "../apis/sluice/handover/begin.ts";
import type { Handover } from "../apis/sluice/handover/schema.ts";
import { BATCH_RELEASE, CRD, DEPLOYMENT, HANDOVER, POD, type PodTemplate, ROLLOUT } from "../core/kinds.ts";
import { KUSIONSTACK_ROLLOUT, ROLLOUT_STRATEGY, SCALE_RUN } from "../core/kusionstack-keys.ts";
import { type Kind, type KubeObject, mark, nameOf, type ObjectRef, sameKind } from "../core/objects.ts";
import { Problem } from "../core/problem.ts";
import { layoutOf, workloadKinds } from "../workloads/profiles/known.ts";
import { COLLA_SET_CRD, PARTITION_COUNTS } from "../workloads/profiles/learned.ts";
import { type Profile, readField, unpause, writeField } from "../workloads/profiles/profile.ts";
import type { Objects } from "./cluster/memory-cluster.ts";
import { type Manifests, NEXT } from "./rehearsal.ts";

/** The time that it takes grows with the square of the pods. */
const MAX_PODS = 200;

/** Unless the files have the CRD, a CollaSet's partition means what it does today. */
const COLLA_SET_TODAY = {
  ...CRD,
  metadata: { name: COLLA_SET_CRD.name, annotations: { [PARTITION_COUNTS]: "oldPods" } },
  spec: { versions: [] },
};

/** What would keep the release from running, or call out of it. */
const LEFT_OUT: [Kind, string[]][] = [
  [ROLLOUT, ["spec.disabled", "spec.strategy.paused"]],
  [HANDOVER, ["spec.paused", "spec.hooks"]],
  [KUSIONSTACK_ROLLOUT, ["spec.disabled", "spec.triggerPolicy"]],
  [ROLLOUT_STRATEGY, ["webhooks"]],
];

/** `replicas` replaces the number of pods that each workload has at the start. */
export function castOf(objects: Objects, given: KubeObject, replicas: number | undefined): Manifests {
  const owner = runnable(given);
  if (sameKind(owner, BATCH_RELEASE) && (owner as BatchRelease).spec.releasePlan.batchPartition === undefined)
    throw new Problem(`${nameOf(owner)} has no spec.releasePlan.batchPartition, so it takes no steps`);
  const others = othersFor(objects, owner);
  if (sameKind(owner, HANDOVER) && !isInPlace(owner as Handover))
    return { owner, others, resizes: true, workloads: instancesOf(objects, owner as Handover, replicas) };
  const [first, ...more] = workloadsOf(objects, owner).map((each) => running(objects, each, replicas));
  if (!first) throw new Problem(`no workload of ${nameOf(owner)} is in these files: add theirs with -f`);
  requireFew(objects, [first, ...more]);
  return { owner, others, workloads: [first, ...more], resizes: sameKind(owner, SCALE_RUN) };
}

/** Where the number of pods is. For a DaemonSet, the model takes the number of nodes from there. */
export function sizePath({ replicas }: Profile): string {
  return replicas.startsWith("spec.") ? replicas : "spec.replicas";
}

function runnable(given: KubeObject): KubeObject {
  const object = structuredClone(given);
  const paths = isRun(object) ? ["spec.webhooks"] : LEFT_OUT.find(([kind]) => sameKind(kind, object))?.[1];
  for (const path of paths ?? []) writeField(object, path, undefined);
  for (const batch of sameKind(object, HANDOVER) ? ((object as Handover).spec.batches ?? []) : [])
    delete batch.hooks;
  // No gateway runs here, so a route that was exported from a cluster would wait for its next report for ever.
  for (const parent of readField<{ conditions?: unknown }[]>(object, "status.parents") ?? [])
    delete parent.conditions;
  return object;
}

function othersFor(objects: Objects, { metadata: { namespace } }: KubeObject): KubeObject[] {
  const active = [POD, ...workloadKinds(objects)];
  const others = objects
    .all()
    .filter(({ kind, metadata }) => (metadata.namespace ?? namespace) === namespace || kind === "ConfigMap")
    .filter(
      (object) =>
        !apiOf(object) && !object.kind.endsWith("RolloutGuard") && !readField(object, "spec.template.spec"),
    )
    .filter((object) => !active.some((kind) => sameKind(kind, object)));
  return [...others.map(runnable), ...(objects.get(COLLA_SET_CRD) ? [] : [COLLA_SET_TODAY])];
}

function workloadsOf(objects: Objects, owner: KubeObject): KubeObject[] {
  const { namespace = "" } = owner.metadata;
  if (sameKind(owner, KUSIONSTACK_ROLLOUT)) {
    const { workloadRef } = (owner as KusionStackRollout).spec;
    return workloadRef ? findFleet(objects, namespace, workloadRef).map(({ workload }) => workload) : [];
  }
  const refs = apiOf(owner)?.workloads(owner) ?? [];
  return refs.map((ref) => requireIn(objects.get({ ...ref, namespace, cluster: undefined }), ref));
}

function requireIn(workload: KubeObject | undefined, { kind, name }: ObjectRef): KubeObject {
  if (workload) return workload;
  throw new Problem(`${kind} ${name} is not in these files: add its file with -f`);
}

/** The workload as it serves before the release. */
function running(objects: Objects, given: KubeObject, replicas: number | undefined): KubeObject {
  const profile = layoutOf(given, objects);
  if (profile.podOwner)
    throw new Problem(`a ${given.kind} has no pods of its own, so it cannot be rehearsed`);
  const workload = structuredClone(given);
  if (replicas !== undefined) writeField(workload, sizePath(profile), replicas);
  unpause(profile, workload);
  // A prepared manifest is held already.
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

/** Files seldom have both instances, so either is made from the other, or from what `sluice prepare` would name. */
function instancesOf(
  objects: Objects,
  handover: Handover,
  replicas: number | undefined,
): Manifests["workloads"] {
  const { spec, metadata } = handover;
  const { targetRef, targetSize } = spec;
  const find = (name = ""): KubeObject | undefined =>
    objects.get({ ...targetRef, namespace: metadata.namespace, name });
  const found = find(targetRef.name) ?? find(spec.sourceName) ?? find(targetRef.name.replace(/-v\d+$/, ""));
  const instance = (given: KubeObject, name: string): KubeObject => ({
    ...running(objects, given, replicas),
    metadata: { ...given.metadata, name },
  });
  const model = requireIn(found, targetRef);
  const target = instance(model, targetRef.name);
  const onlyScales = spec.sourceName === undefined && targetSize !== undefined;
  if (!onlyScales) spec.sourceName ??= "previous";
  const serving = onlyScales ? target : instance(find(spec.sourceName) ?? model, spec.sourceName ?? "");
  requireFew(objects, [serving], targetSize);
  if (onlyScales) return [target];

  const profile = layoutOf(target, objects);
  mark(readField<PodTemplate>(target, profile.template) ?? {}, "annotations", { [NEXT]: "true" });
  if (sameKind(target, DEPLOYMENT)) writeField(target, "spec.paused", true);
  else writeField(target, profile.replicas, 0);
  return [serving, target];
}
