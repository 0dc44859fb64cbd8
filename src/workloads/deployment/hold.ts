import type { RollingUpdateDeployment } from "kubernetes-types/apps/v1.d.ts";
import type { Deployment } from "../../core/kinds.ts";
import {
  ADVANCED_DEPLOYMENT,
  CONTROL_INFO,
  DEPLOYMENT_EXTRA_STATUS,
  DEPLOYMENT_STRATEGY,
  ORIGINAL_DEPLOYMENT_STRATEGY,
  STABLE_REVISION,
} from "../../core/kruise-keys.ts";
import { DEPLOYMENT_SETTINGS, keepSurge } from "../drivers/surge/settings.ts";
import type { HoldRule, Update } from "../holding/rule.ts";
import { isStated } from "../holding/stated.ts";
import { type BatchStrategy, readBatchStrategy, writeBatchStrategy } from "./strategy.ts";

const DEFAULT_LIMITS: RollingUpdateDeployment = { maxUnavailable: "25%", maxSurge: "25%" };

export const DEPLOYMENT_HOLD: HoldRule<Deployment> = {
  labels: [STABLE_REVISION, ADVANCED_DEPLOYMENT],
  annotations: [CONTROL_INFO, DEPLOYMENT_STRATEGY, DEPLOYMENT_EXTRA_STATUS, ORIGINAL_DEPLOYMENT_STRATEGY],
  fields: ["spec.paused", "spec.strategy", "spec.minReadySeconds", "spec.progressDeadlineSeconds"],

  template: ({ spec }) => spec.template,

  exemption({ old, updated }) {
    if (updated.spec.replicas === 0) return "the Deployment has 0 replicas";
    // A status without pods may only be lagging, unless it says that none can be created.
    const { replicas, conditions = [] } = old.status ?? {};
    const refused = conditions.some(({ type, status }) => type === "ReplicaFailure" && status === "True");
    return old.spec.replicas === 0 || (refused && !replicas) ? "the Deployment has no pods" : undefined;
  },

  hold(draft) {
    draft.spec.paused = true;
  },

  // If it were only paused, it would fill its surge with pods of every ReplicaSet that it adopts.
  holdCreated(draft, { starts }) {
    if (starts) delete draft.spec.paused;
    const { annotations = {} } = draft.metadata;
    if (readBatchStrategy(draft) || ORIGINAL_DEPLOYMENT_STRATEGY in annotations) return;
    writeBatchStrategy(draft, { rollingUpdate: draft.spec.strategy?.rollingUpdate });
    draft.spec.strategy = { type: "Recreate" };
  },

  correct(draft, update, newRevision) {
    const { old } = update;
    // Only the controller unpauses. Once it has, to finish or to surge, only a new revision pauses again.
    if (old.spec.paused || newRevision) draft.spec.paused = true;

    const batches = readBatchStrategy(old);
    if (batches) keepBatches(draft, update, { ...batches, paused: batches.paused || newRevision });
    else keepSurge(draft, update, DEPLOYMENT_SETTINGS);
  },
};

/** Paused and `Recreate`, Kubernetes leaves the ReplicaSets to us. The user's limits live in the annotation. */
function keepBatches(draft: Deployment, update: Update<Deployment>, batches: BatchStrategy): void {
  const asked = update.updated.spec.strategy?.rollingUpdate;
  let { rollingUpdate } = batches;
  if (asked) rollingUpdate = { ...(rollingUpdate ?? DEFAULT_LIMITS), ...asked };
  else if (isStated(update.old, update.updated, ["spec", "strategy", "type"])) rollingUpdate = undefined;
  writeBatchStrategy(draft, { ...batches, rollingUpdate });
  draft.spec.paused = true;
  draft.spec.strategy = { type: "Recreate" };
}
