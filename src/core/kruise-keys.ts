// Labels, annotations and finalizers of the Kruise Rollouts API. Its clients read them, so they are fixed.

export const WORKLOAD_TYPE = "rollouts.kruise.io/workload-type";
export const IN_PROGRESSING = "rollouts.kruise.io/in-progressing";
export const ROLLOUT_ID = "rollouts.kruise.io/rollout-id";
export const ROLLOUT_BATCH_ID = "rollouts.kruise.io/rollout-batch-id";
export const CONTROL_INFO = "batchrelease.rollouts.kruise.io/control-info";
export const PLAN_HASH = "rollouts.kruise.io/hash";
export const ROLLING_STYLE = "rollouts.kruise.io/rolling-style";
export const TRAFFIC_ROUTING_NAME = "rollouts.kruise.io/trafficrouting";

export const STABLE_REVISION = "rollouts.kruise.io/stable-revision";
export const ADVANCED_DEPLOYMENT = "rollouts.kruise.io/controlled-by-advanced-deployment-controller";
export const DEPLOYMENT_STRATEGY = "rollouts.kruise.io/deployment-strategy";
export const DEPLOYMENT_EXTRA_STATUS = "rollouts.kruise.io/deployment-extra-status";
export const ORIGINAL_DEPLOYMENT_STRATEGY = "rollouts.kruise.io/original-deployment-strategy";
export const DAEMONSET_ORIGINAL_STRATEGY = "rollouts.kruise.io/daemonset-original-update-strategy";
export const CANARY_DEPLOYMENT = "rollouts.kruise.io/canary-deployment";
export const ORIGINAL_SPEC = "rollouts.kruise.io/original-spec-configuration";

export const ROLLBACK_IN_BATCH = "rollouts.kruise.io/rollback-in-batch";
export const NO_NEED_UPDATE = "rollouts.kruise.io/no-need-update";
export const ROLLOUT_NAME = "rollouts.kruise.io/rollout-name";

export const TRAFFIC_ROUTING_FINALIZER = "rollouts.kruise.io/trafficrouting";
/** Followed by its name, the finalizer that each running Rollout puts on a TrafficRouting. */
export const PROGRESSING_FINALIZER_PREFIX = "progressing.rollouts.kruise.io/";
export const ROLLOUT_FINALIZER = "rollouts.kruise.io/rollout";
export const BATCH_RELEASE_FINALIZER = "rollouts.kruise.io/batch-release-finalizer";
export const CANARY_DEPLOYMENT_FINALIZER = "finalizer.rollouts.kruise.io/batch-release";

/** Annotation of ours on a stored object: what it said in v1alpha1 that v1beta1 has no field for. */
export const ALPHA_FIELDS = "sluice.dev/v1alpha1-fields";
/** Annotation of ours on an object read as v1alpha1: what that version cannot show. It is never stored. */
export const BETA_FIELDS = "sluice.dev/v1beta1-fields";
