import type { DeploymentStrategy, RollingUpdateDeployment } from "kubernetes-types/apps/v1.d.ts";
import { z } from "zod";
import { annotationReader } from "../../core/json.ts";
import type { Deployment } from "../../core/kinds.ts";
import {
  ADVANCED_DEPLOYMENT,
  DEPLOYMENT_EXTRA_STATUS,
  DEPLOYMENT_STRATEGY,
  ORIGINAL_DEPLOYMENT_STRATEGY,
} from "../../core/kruise-keys.ts";
import { mark } from "../../core/objects.ts";
import { resolveAmount } from "../../engine/amounts.ts";
import { DEPLOYMENT_SETTINGS, userSettings } from "../drivers/surge/settings.ts";
import { LOST, unapprovedOf } from "../holding/note.ts";

const amount = z.union([z.int().nonnegative(), z.string().regex(/^\d+%$/)]);

const batchStrategy = z.object({
  rollingStyle: z.string().optional(),
  /** The user's own settings. Absent when their strategy is `Recreate`. */
  rollingUpdate: z.object({ maxUnavailable: amount.optional(), maxSurge: amount.optional() }).optional(),
  paused: z.boolean().optional(),
  /** How many new pods are allowed. */
  partition: amount.optional(),
});

/** How a Deployment that is released in batches rolls, kept in an annotation while its own strategy is off. */
export type BatchStrategy = z.infer<typeof batchStrategy>;

/** Undefined when the annotation is absent or unreadable. */
export const readBatchStrategy = annotationReader(DEPLOYMENT_STRATEGY, batchStrategy);

export function writeBatchStrategy(draft: Deployment, strategy: BatchStrategy): void {
  const { rollingStyle, rollingUpdate, paused, partition } = strategy;
  const text = JSON.stringify({
    rollingStyle,
    rollingUpdate: rollingUpdate && {
      maxUnavailable: rollingUpdate.maxUnavailable,
      maxSurge: rollingUpdate.maxSurge,
    },
    paused: paused || undefined,
    partition,
  });
  mark(draft, "annotations", { [DEPLOYMENT_STRATEGY]: text });
}

/** The strategy that the user wrote. */
export function originalStrategy({ rollingUpdate }: BatchStrategy): DeploymentStrategy {
  return rollingUpdate ? { type: "RollingUpdate", rollingUpdate } : { type: "Recreate" };
}

/** The same for a Deployment, in a release or not. */
export function usersStrategy(deployment: Deployment): DeploymentStrategy {
  const saved = readBatchStrategy(deployment);
  if (deployment.metadata.annotations?.[ORIGINAL_DEPLOYMENT_STRATEGY] === undefined)
    return saved ? originalStrategy(saved) : (deployment.spec.strategy ?? {});
  const { type, maxSurge, maxUnavailable } = userSettings(deployment, DEPLOYMENT_SETTINGS);
  return originalStrategy({ rollingUpdate: type === "Recreate" ? undefined : { maxSurge, maxUnavailable } });
}

/** Paused and set to `Recreate`, a Deployment neither rolls nor rebalances, so its ReplicaSets are ours to scale. */
export function leavesSetsAlone({ spec }: Deployment): boolean {
  return spec.paused === true && spec.strategy?.type === "Recreate";
}

/** Outside batches, where nothing else keeps Kubernetes from sharing the replicas among several sets. */
export function stopRolling(draft: Deployment): void {
  if (leavesSetsAlone(draft)) return;
  const { rollingUpdate } = readBatchStrategy(draft) ?? draft.spec.strategy ?? {};
  writeBatchStrategy(draft, { rollingStyle: "Canary", rollingUpdate });
  draft.spec.strategy = { type: "Recreate" };
}

/** A restore may still bring a set of the rejected revision, which the Deployment would adopt. */
export function mayGetSets(deployment: Deployment): boolean {
  const { fromBackup, rejection } = unapprovedOf(deployment) ?? {};
  // Admission misses a restore that comes before Sluice is installed.
  return fromBackup ?? rejection === LOST;
}

/** Puts the user's strategy back, if it is saved, and drops the marks that go with that. */
export function restoreStrategy(draft: Deployment): void {
  const saved = readBatchStrategy(draft);
  if (saved) draft.spec.strategy = originalStrategy(saved);
  mark(draft, "labels", { [ADVANCED_DEPLOYMENT]: undefined });
  mark(draft, "annotations", { [DEPLOYMENT_STRATEGY]: undefined, [DEPLOYMENT_EXTRA_STATUS]: undefined });
}

export interface Limits {
  surge: number;
  unavailable: number;
}

/** As in Kubernetes: surge rounds up, unavailability rounds down, and they are never both 0. */
export function limitsOf(rollingUpdate: RollingUpdateDeployment | undefined, replicas: number): Limits {
  const { maxSurge = 0, maxUnavailable = 0 } = rollingUpdate ?? { maxUnavailable: "25%" };
  const surge = resolveAmount(maxSurge, replicas, Math.ceil);
  const unavailable = resolveAmount(maxUnavailable, replicas, Math.floor);
  return { surge, unavailable: surge === 0 ? Math.max(1, unavailable) : unavailable };
}
