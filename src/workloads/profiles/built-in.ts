// The built-in kinds. A WorkloadProfile has the same shape.

import { DEPLOYMENT } from "../../core/kinds.ts";
import { type Kind, sameKind } from "../../core/objects.ts";
import type { Target } from "../target.ts";
import { CONTROLLER_REVISION_HASH, POD_TEMPLATE_HASH } from "../template.ts";
import type { KindProfile, PartitionProfile, Profile } from "./profile.ts";

const ROLLING_UPDATE = "spec.updateStrategy.rollingUpdate";
const STRATEGY = { path: "spec.updateStrategy.type", rolling: "RollingUpdate" };
const PARTITION = { path: `${ROLLING_UPDATE}.partition`, hold: 32767 };
const PAUSE = { path: `${ROLLING_UPDATE}.paused`, value: true };

/** What any kind that we do not know is taken to be. */
export const STATEFUL_SET_LIKE: PartitionProfile = {
  workloadType: "statefulset",
  replicas: "spec.replicas",
  selector: "spec.selector",
  template: "spec.template",
  status: {
    observedGeneration: "status.observedGeneration",
    pods: "status.replicas",
    updated: "status.updatedReplicas",
    failures: ["FailedCreatePod", "FailedUpdatePod"],
  },
  revisionLabel: CONTROLLER_REVISION_HASH,
  revisions: { latest: "status.updateRevision", current: "status.currentRevision" },
  pause: PAUSE,
  strategy: { ...STRATEGY, exempt: true },
  partition: {
    ...PARTITION,
    counts: "ordinals",
    unordered: `${ROLLING_UPDATE}.unorderedUpdate`,
    firstOrdinal: "spec.ordinals.start",
    reservedOrdinals: "spec.reserveOrdinals",
  },
  maxUnavailable: `${ROLLING_UPDATE}.maxUnavailable`,
  availability: { minReadySeconds: "spec.minReadySeconds", pods: "status.availableReplicas" },
  inPlace: true,
};

const STATEFUL_SET: KindProfile = {
  ...STATEFUL_SET_LIKE,
  apiVersion: "apps/v1",
  kind: "StatefulSet",
  resource: "statefulsets",
  pause: undefined,
  inPlace: false,
};

const ADVANCED_STATEFUL_SET: KindProfile = {
  ...STATEFUL_SET_LIKE,
  apiVersion: "apps.kruise.io/v1beta1",
  kind: "StatefulSet",
  resource: "statefulsets",
  availability: { minReadySeconds: `${ROLLING_UPDATE}.minReadySeconds`, pods: "status.availableReplicas" },
};

export const CLONE_SET: KindProfile & PartitionProfile = {
  ...STATEFUL_SET_LIKE,
  apiVersion: "apps.kruise.io/v1alpha1",
  kind: "CloneSet",
  resource: "clonesets",
  workloadType: "cloneset",
  status: {
    ...STATEFUL_SET_LIKE.status,
    updatedReady: "status.updatedReadyReplicas",
    failures: ["FailedScale", "FailedUpdate"],
  },
  revisionLabel: POD_TEMPLATE_HASH,
  revisions: { latest: "status.updateRevision", current: "status.currentRevision", short: true },
  pause: { path: "spec.updateStrategy.paused", value: true },
  strategy: undefined,
  partition: { path: "spec.updateStrategy.partition", counts: "oldPods", hold: "100%", percentages: true },
  maxUnavailable: "spec.updateStrategy.maxUnavailable",
  replaceLabel: "apps.kruise.io/specified-delete",
};

export const DAEMON_SET: KindProfile = {
  apiVersion: "apps/v1",
  kind: "DaemonSet",
  resource: "daemonsets",
  workloadType: "daemonset",
  replicas: "status.desiredNumberScheduled",
  selector: "spec.selector",
  template: "spec.template",
  status: {
    observedGeneration: "status.observedGeneration",
    pods: "status.currentNumberScheduled",
    updated: "status.updatedNumberScheduled",
  },
  revisionLabel: CONTROLLER_REVISION_HASH,
  strategy: STRATEGY,
  returnsAsLatest: true,
  maxUnavailable: `${ROLLING_UPDATE}.maxUnavailable`,
  availability: { minReadySeconds: "spec.minReadySeconds", pods: "status.numberAvailable" },
};

const ADVANCED_DAEMON_SET: KindProfile = {
  ...DAEMON_SET,
  apiVersion: "apps.kruise.io/v1alpha1",
  revisions: { latest: "status.daemonSetHash" },
  // Clients of Kruise Rollouts read this field without checking that it is there.
  pause: { ...PAUSE, resumed: false },
  partition: { ...PARTITION, counts: "oldPods" },
  inPlace: true,
};

const INT32_MAX = 2 ** 31 - 1;

/** As from Kuperator v0.5.0. No release relies on that: see `collaSetProfile`. */
export const COLLA_SET: KindProfile & PartitionProfile = {
  apiVersion: "apps.kusionstack.io/v1alpha1",
  kind: "CollaSet",
  resource: "collasets",
  workloadType: "collaset",
  replicas: "spec.replicas",
  selector: "spec.selector",
  template: "spec.template",
  status: {
    ...STATEFUL_SET_LIKE.status,
    updatedReady: "status.updatedAvailableReplicas",
    failures: undefined,
  },
  revisionLabel: CONTROLLER_REVISION_HASH,
  // A pod that is deleted comes back as what it was, so only the stable template takes a revision back.
  revisions: { latest: "status.updatedRevision" },
  partition: {
    path: `${ROLLING_UPDATE}.byPartition.partition`,
    counts: "oldPods",
    hold: INT32_MAX,
    ignoredWith: `${ROLLING_UPDATE}.byLabel`,
  },
  availableLabel: "podopslifecycle.kusionstack.io/service-available",
  inPlace: true,
  notCopied: ["podToInclude", "podToExclude", "podToDelete"].map((list) => `spec.scaleStrategy.${list}`),
};

/** It adds to the pods of CollaSets. Its partition counts old pods in every version, whatever its CRD says. */
export const POD_DECORATION: KindProfile = {
  ...COLLA_SET,
  kind: "PodDecoration",
  resource: "poddecorations",
  workloadType: "poddecoration",
  replicas: "status.matchedPods",
  status: {
    observedGeneration: "status.observedGeneration",
    pods: "status.matchedPods",
    updated: "status.updatedPods",
    updatedReady: "status.updatedAvailablePods",
  },
  revisionLabel: "poddecoration.kusionstack.io/pd-{name}",
  partition: { ...COLLA_SET.partition, path: PARTITION.path, ignoredWith: `${ROLLING_UPDATE}.selector` },
  podOwner: COLLA_SET.kind,
  notCopied: undefined,
};

/** Enough to pause and scale a Deployment. Its revisions are moved through ReplicaSets, by drivers of its own. */
const WHOLE_DEPLOYMENT: KindProfile = {
  ...DEPLOYMENT,
  resource: "deployments",
  workloadType: "deployment",
  replicas: "spec.replicas",
  selector: "spec.selector",
  template: "spec.template",
  status: { ...STATEFUL_SET_LIKE.status, failures: undefined },
  revisionLabel: POD_TEMPLATE_HASH,
  pause: { path: "spec.paused", value: true },
};

/** The kinds that are released through their profiles. */
export const PROFILES = [
  STATEFUL_SET,
  DAEMON_SET,
  CLONE_SET,
  ADVANCED_STATEFUL_SET,
  ADVANCED_DAEMON_SET,
  COLLA_SET,
  POD_DECORATION,
];

export function builtInProfile(kind: Kind): KindProfile | undefined {
  return [WHOLE_DEPLOYMENT, ...PROFILES].find((profile) => sameKind(profile, kind));
}

export function isBuiltIn(kind: Kind): boolean {
  return builtInProfile(kind) !== undefined;
}

/** The target of a release brings the profile that the release began with. */
export function profileFor(kind: Kind | Target): Profile {
  return ("mechanism" in kind && kind.profile) || (builtInProfile(kind) ?? STATEFUL_SET_LIKE);
}
