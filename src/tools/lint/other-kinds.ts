// What the objects of the other APIs would run into, given those beside them.

import type { BatchRelease } from "../../apis/kruise/schema/batch-release.ts";
import { findMatching } from "../../apis/kusionstack/workloads.ts";
import type { KusionStackRollout } from "../../apis/kusionstack/schema/rollout.ts";
import type { TrafficTopology } from "../../apis/kusionstack/schema/traffic.ts";
import { batchTotals } from "../../apis/sluice/handover/plan.ts";
import type { Handover } from "../../apis/sluice/handover/schema.ts";
import { contradictions, faultOf } from "../../apis/sluice/profile/faults.ts";
import { BATCH_RELEASE, CRD, HANDOVER, SERVICE, WORKLOAD_PROFILE } from "../../core/kinds.ts";
import { KUSIONSTACK_ROLLOUT, ROLLOUT_STRATEGY, TRAFFIC_TOPOLOGY } from "../../core/kusionstack-keys.ts";
import type { Kind, KubeObject } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import { isBuiltIn } from "../../workloads/profiles/built-in.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import type { WorkloadProfile } from "../../workloads/profiles/schema.ts";
import { pathOf, splitRemark } from "./finding.ts";
import { absence, type Hazard, probeHazards } from "./hazards.ts";
import type { LintedCluster } from "./cluster.ts";

type HazardFinder = (object: KubeObject, cluster: LintedCluster) => Iterable<Hazard>;

export const OTHER_KINDS: [Kind, HazardFinder][] = [
  [BATCH_RELEASE, batchReleaseHazards as HazardFinder],
  [HANDOVER, handoverHazards as HazardFinder],
  [KUSIONSTACK_ROLLOUT, kusionStackRolloutHazards as HazardFinder],
  [TRAFFIC_TOPOLOGY, topologyHazards as HazardFinder],
  [WORKLOAD_PROFILE, profileHazards as HazardFinder],
];

function* batchReleaseHazards({ metadata, spec }: BatchRelease, cluster: LintedCluster): Generator<Hazard> {
  const { workloadRef, releasePlan } = spec;
  const path = ["spec", "releasePlan"];
  if (!workloadRef) yield batchError(["spec", "workloadRef"], "is missing; name the workload to release");
  if (!releasePlan.batches?.length)
    yield batchError([...path, "batches"], "is empty; give at least one batch");
  else if (releasePlan.batchPartition === undefined) {
    const message =
      "has no batchPartition, so every pod is released at once; give 0 to stop after the first batch";
    yield { severity: "warning", rule: "batches", path, message };
  }
  if (!workloadRef) return;
  const ref = { ...workloadRef, namespace: metadata.namespace };
  const workload = cluster.objects.get(ref);
  yield* workload ? probeHazards(workload, cluster) : absence(cluster, ref, ["spec", "workloadRef"]);
}

function* handoverHazards(
  { metadata: { namespace }, spec }: Handover,
  cluster: LintedCluster,
): Generator<Hazard> {
  const { targetRef, sourceName = "", targetSize } = spec;
  const [target, source] = [targetRef.name, sourceName].map((name) =>
    cluster.objects.get({ ...targetRef, namespace, name }),
  );
  if (target) yield* probeHazards(target, cluster);
  const sourceSize = source && readField<number>(source, layoutOf(source, cluster.objects).replicas);
  // With no pods to share out, only the form of the batches is checked.
  const total = sourceName ? (targetSize ?? sourceSize ?? 0) : 0;
  const fault = attempt(() => batchTotals(spec, total));
  if (!(fault instanceof Problem)) return;
  const [, field = "spec", message = fault.message] = /^(\S+): (.*)/.exec(fault.message) ?? [];
  yield batchError(pathOf(field), message);
}

function batchError(path: Hazard["path"], message: string): Hazard {
  return { severity: "error", rule: "batches", path, message };
}

function* kusionStackRolloutHazards(
  { metadata: { namespace = "" }, spec }: KusionStackRollout,
  cluster: LintedCluster,
): Generator<Hazard> {
  const { strategyRef, trafficTopologyRefs = [], workloadRef } = spec;
  if (strategyRef)
    yield* absence(cluster, { ...ROLLOUT_STRATEGY, namespace, name: strategyRef }, ["spec", "strategyRef"]);
  for (const [index, name] of trafficTopologyRefs.entries())
    yield* absence(cluster, { ...TRAFFIC_TOPOLOGY, namespace, name }, ["spec", "trafficTopologyRefs", index]);
  if (!workloadRef) return;
  const fleet = findMatching(cluster.objects, namespace, workloadRef);
  for (const { workload } of fleet) yield* probeHazards(workload, cluster);
  const message = `matches no ${workloadRef.kind} in these files; add their files, or correct the match, which goes by a workload's own labels`;
  if (fleet.length === 0)
    yield { severity: "warning", rule: "not-found", path: ["spec", "workloadRef"], message };
}

function* topologyHazards(
  { metadata: { namespace }, spec }: TrafficTopology,
  cluster: LintedCluster,
): Generator<Hazard> {
  yield* absence(cluster, { ...SERVICE, namespace, name: spec.backend.name }, ["spec", "backend"]);
  for (const [index, route] of (spec.routes ?? []).entries())
    yield* absence(cluster, { ...route, namespace }, ["spec", "routes", index]);
}

/** The paths are checked only if the kind's CRD is among the files. */
function profileHazards(profile: WorkloadProfile, { objects }: LintedCluster): Hazard[] {
  const checkable = isBuiltIn(profile.spec) || objects.get({ ...CRD, name: profile.metadata.name });
  const fault = checkable ? faultOf(profile, objects, () => []) : undefined;
  const texts = typeof fault === "object" ? fault.message.split("; ") : [...contradictions(profile.spec)];
  return texts.map((text) => ({
    severity: "error",
    rule: "profile",
    ...(text.startsWith("spec.") ? splitRemark(text) : { path: ["spec", "kind"], message: text }),
  }));
}
