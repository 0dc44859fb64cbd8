import type * as apps from "kubernetes-types/apps/v1.d.ts";
import type * as batch from "kubernetes-types/batch/v1.d.ts";
import type * as core from "kubernetes-types/core/v1.d.ts";
import type * as discovery from "kubernetes-types/discovery/v1.d.ts";
import type * as networking from "kubernetes-types/networking/v1.d.ts";
import type { Kind, KubeObject } from "./objects.ts";

/** An object whose `spec` the API server requires. */
export type WithSpec<Spec, Status = unknown> = KubeObject<Spec, Status> & { spec: Spec };

export type Pod = KubeObject<core.PodSpec, core.PodStatus>;
export type PodTemplate = core.PodTemplateSpec;
export type Service = WithSpec<core.ServiceSpec>;
export type ConfigMap = KubeObject & Pick<core.ConfigMap, "data">;
export type Secret = KubeObject & Pick<core.Secret, "data">;
export type EndpointSlice = KubeObject & Partial<Pick<discovery.EndpointSlice, "endpoints">>;
export type Deployment = WithSpec<apps.DeploymentSpec, apps.DeploymentStatus>;
export type ReplicaSet = WithSpec<apps.ReplicaSetSpec, apps.ReplicaSetStatus>;
export type Job = WithSpec<batch.JobSpec, batch.JobStatus>;
export type Ingress = WithSpec<networking.IngressSpec>;

export const POD: Kind = { apiVersion: "v1", kind: "Pod" };
export const SERVICE: Kind = { apiVersion: "v1", kind: "Service" };
export const CONFIG_MAP: Kind = { apiVersion: "v1", kind: "ConfigMap" };
export const SECRET: Kind = { apiVersion: "v1", kind: "Secret" };
export const NAMESPACE: Kind = { apiVersion: "v1", kind: "Namespace" };
export const ENDPOINT_SLICE: Kind = { apiVersion: "discovery.k8s.io/v1", kind: "EndpointSlice" };
export const DEPLOYMENT: Kind = { apiVersion: "apps/v1", kind: "Deployment" };
export const REPLICA_SET: Kind = { apiVersion: "apps/v1", kind: "ReplicaSet" };
export const JOB: Kind = { apiVersion: "batch/v1", kind: "Job" };
export const CRD: Kind = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };
export const INGRESS: Kind = { apiVersion: "networking.k8s.io/v1", kind: "Ingress" };
export const HTTP_ROUTE: Kind = { apiVersion: "gateway.networking.k8s.io/v1", kind: "HTTPRoute" };
export const GRPC_ROUTE: Kind = { ...HTTP_ROUTE, kind: "GRPCRoute" };

export const ROLLOUT: Kind = { apiVersion: "rollouts.kruise.io/v1beta1", kind: "Rollout" };
export const BATCH_RELEASE: Kind = { apiVersion: "rollouts.kruise.io/v1beta1", kind: "BatchRelease" };
export const TRAFFIC_ROUTING: Kind = { apiVersion: "rollouts.kruise.io/v1alpha1", kind: "TrafficRouting" };
export const ROLLOUT_HISTORY: Kind = { apiVersion: "rollouts.kruise.io/v1alpha1", kind: "RolloutHistory" };
export const RELEASE: Kind = { apiVersion: "sluice.dev/v1alpha1", kind: "Release" };
export const ROLLOUT_GUARD: Kind = { apiVersion: "sluice.dev/v1alpha1", kind: "RolloutGuard" };
export const CLUSTER_ROLLOUT_GUARD: Kind = { apiVersion: "sluice.dev/v1alpha1", kind: "ClusterRolloutGuard" };
export const WORKLOAD_PROFILE: Kind = { apiVersion: "sluice.dev/v1alpha1", kind: "WorkloadProfile" };
export const HANDOVER: Kind = { apiVersion: "sluice.dev/v1alpha1", kind: "Handover" };
export const ROLLOUT_POLICY: Kind = { apiVersion: "sluice.dev/v1alpha1", kind: "RolloutPolicy" };
export const CLUSTER_ROLLOUT_POLICY: Kind = { ...ROLLOUT_POLICY, kind: "ClusterRolloutPolicy" };
