// The library: `prepare`, and the types of the APIs.

export type { BatchRelease } from "./apis/kruise/schema/batch-release.ts";
export type { Rollout, RolloutSpec } from "./apis/kruise/schema/rollout.ts";
export type { KubeObject } from "./core/objects.ts";
export type { Guard, GuardSpec } from "./guards/schema/guard.ts";
export type { Handover, HandoverSpec } from "./apis/sluice/handover/schema.ts";
export type { Release } from "./release/schema.ts";
export type { WorkloadProfile, WorkloadProfileInput } from "./workloads/profiles/schema.ts";
export { type PrepareOptions, prepare } from "./tools/manifests/prepare.ts";
