// The kinds, labels, annotations and finalizer of KusionStack Rollout.

import type { Kind } from "./objects.ts";

export const KUSIONSTACK = "rollout.kusionstack.io";
const apiVersion = `${KUSIONSTACK}/v1alpha1`;

/** KusionStack's `Rollout`, which binds a set of workloads to a strategy. */
export const KUSIONSTACK_ROLLOUT: Kind = { apiVersion, kind: "Rollout" };
export const ROLLOUT_STRATEGY: Kind = { apiVersion, kind: "RolloutStrategy" };
export const ROLLOUT_RUN: Kind = { apiVersion, kind: "RolloutRun" };
export const SCALE_RUN: Kind = { apiVersion, kind: "ScaleRun" };
export const TRAFFIC_TOPOLOGY: Kind = { apiVersion, kind: "TrafficTopology" };
export const BACKEND_ROUTING: Kind = { apiVersion, kind: "BackendRouting" };

/** Annotations that users write. Each is removed once read. */
export const TRIGGER = `${KUSIONSTACK}/trigger`;
export const MANUAL_COMMAND = `${KUSIONSTACK}/manual-command`;
export const ONE_TIME_STRATEGY = `${KUSIONSTACK}/one-time-strategy`;

/** A label with the kind in lower case, and an annotation with the Rollout's name, on bound workloads. */
export const BOUND_KIND = `${KUSIONSTACK}/workload`;
export const BOUND_BY = `${KUSIONSTACK}/name`;
export const PROGRESSING_INFO = `${KUSIONSTACK}/progressing-info`;

export const CANARY_RESOURCE = `${KUSIONSTACK}/canary-resource`;
export const TRAFFIC_LANE = `${KUSIONSTACK}/traffic-lane`;
export const ROLLOUT_CLASS = `${KUSIONSTACK}/rollout-class`;
export const CLUSTER_LABEL = "kusionstack.io/cluster";

export const PROTECTION = `finalizer.${KUSIONSTACK}/protection`;
