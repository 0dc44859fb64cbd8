// The style in which a workload is released under a policy.

import { type Deployment, DEPLOYMENT } from "../../../core/kinds.ts";
import { ORIGINAL_DEPLOYMENT_STRATEGY } from "../../../core/kruise-keys.ts";
import { type KubeObject, nameOf, refOf, sameKind } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { replicasOf } from "../../../workloads/deployment/replica-sets.ts";
import { limitsOf, readBatchStrategy, usersStrategy } from "../../../workloads/deployment/strategy.ts";
import { mechanismFor } from "../../../workloads/drivers.ts";
import { listCopies } from "../../../workloads/drivers/copy/copies.ts";
import { CLONE_SET } from "../../../workloads/profiles/built-in.ts";
import type { Mechanism } from "../../../workloads/target.ts";
import type { Policy, PolicyStyle } from "./schema.ts";

interface ChosenStyle {
  style: PolicyStyle;
  /** Why, as the end of a sentence. */
  reason: string;
}

const STYLES: Partial<Record<Mechanism, PolicyStyle>> = { copy: "Canary", surge: "BlueGreen" };

export function styleOfMechanism(mechanism: Mechanism): PolicyStyle {
  return STYLES[mechanism] ?? "Partition";
}

/**
 * Throws a `Problem` if the workload cannot be released in this style. Another might expose more than was meant.
 * `Recreate` is no bar to a release that `undoes` what this style has left.
 */
export function mechanismIn(style: PolicyStyle, workload: KubeObject, { undoes = false } = {}): Mechanism {
  const mechanism = mechanismFor(
    workload,
    style === "BlueGreen" ? "blueGreen" : style === "Canary" ? "canary" : "partition",
  );
  const surges = [DEPLOYMENT, CLONE_SET].some((kind) => sameKind(kind, workload));
  const refuse = (cause: string): Problem =>
    new Problem(
      `${nameOf(workload)} cannot be released in style ${style}, since ${cause}: leave the style out of its policy, or give it another policy`,
    );
  if (!mechanism || styleOfMechanism(mechanism) !== style || (mechanism === "surge" && !surges))
    throw refuse(`a ${workload.kind} has no such way to add pods`);
  if (!recreates(workload)) return mechanism;
  if (style === "Partition") return "recreate";
  if (undoes) return mechanism;
  throw refuse("its strategy Recreate lets no two versions run together");
}

/** Whether its user has said that two versions must never run together. */
export function recreates(workload: KubeObject): boolean {
  return sameKind(workload, DEPLOYMENT) && usersStrategy(workload as Deployment).type === "Recreate";
}

/**
 * A canary leaves every stable pod in place, so going back starts none. That takes a route to steer, and room for extra
 * pods. A single pod gets one even with no route, since its first batch would be all of it.
 */
export function styleFor({ spec }: Policy, workload: KubeObject, hasRoute: boolean): ChosenStyle {
  if (spec.style) return { style: spec.style, reason: "the policy names it" };
  const partition = (reason: string): ChosenStyle => ({ style: "Partition", reason });
  const canary = (reason: string): ChosenStyle => ({ style: "Canary", reason });
  if (!sameKind(workload, DEPLOYMENT)) return partition(`a ${workload.kind} replaces its own pods`);
  if (recreates(workload)) return partition("its strategy Recreate replaces all pods in one step");
  const deployment = workload as Deployment;
  const replicas = replicasOf(deployment);
  const { surge } = limitsOf(usersStrategy(deployment).rollingUpdate, Math.max(1, replicas));
  if (surge === 0) return partition("its maxSurge leaves no room for extra pods");
  if (hasRoute) return canary("a route can split the requests while every stable pod stays");
  if (replicas === 1) return canary("its only pod has to stay until a new one has passed");
  return partition("no route splits its requests, so they follow the pods");
}

/** The style that an earlier release has left its traces of. Only the same one can undo them. */
export function styleInUse(workload: KubeObject, snapshot: Snapshot): PolicyStyle | undefined {
  if (workload.metadata.annotations?.[ORIGINAL_DEPLOYMENT_STRATEGY] !== undefined) return "BlueGreen";
  if (!sameKind(workload, DEPLOYMENT)) return undefined;
  if (readBatchStrategy(workload)?.rollingStyle === "Partition") return "Partition";
  return listCopies(refOf(workload), snapshot).length > 0 ? "Canary" : undefined;
}
