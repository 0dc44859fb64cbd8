// The passes that look after a workload which no owner's pass does.

import { type Actions, type Key, keyOf } from "../core/actions.ts";
import { type Deployment, DEPLOYMENT } from "../core/kinds.ts";
import { refOf, sameKind } from "../core/objects.ts";
import type { Environment } from "../release/environment.ts";
import { hasPolicy } from "../workloads/holding/claim.ts";
import { type ObjectChange, type Reconciler, workItem, type WorkItem } from "./kind.ts";
import { mayBeAnnotated, reconcileAnnotatedDeployment } from "./kruise/annotated-deployment.ts";
import { workUnderPolicy } from "./sluice/policy/kinds.ts";
import { problemOn } from "./sluice/policy/status.ts";
import { needsSweep, type SweepKey, sweepWorkload } from "./sweep.ts";

export const SWEEPER: Reconciler<SweepKey> = {
  name: "sweep",
  reconcile: sweepWorkload,
  ignoresOtherClasses: true,
};

export const ANNOTATED: Reconciler<Key> = {
  name: "deployment",
  reconcile: reconcileAnnotated,
  ignoresOtherClasses: true,
};

/** The watch may show only the workload's metadata. */
export function workForWorkload({ object, old }: ObjectChange): WorkItem[] {
  const { uid, resourceVersion } = object.metadata;
  const isAnnotated = sameKind(object, DEPLOYMENT) && mayBeAnnotated(object.metadata);
  return [
    ...(isAnnotated ? [workItem(ANNOTATED, keyOf(object))] : []),
    ...(hasPolicy(object) || problemOn(object) ? [workUnderPolicy(refOf(object))] : []),
    ...(needsSweep(object, old)
      ? [workItem(SWEEPER, { ...refOf(object), news: { uid, resourceVersion } })]
      : []),
  ];
}

function reconcileAnnotated(key: Key, { snapshot }: Environment): Actions {
  const deployment = snapshot.get<Deployment>({ ...DEPLOYMENT, ...key });
  if (!deployment || !mayBeAnnotated(deployment.metadata)) return { done: true };
  return { writes: reconcileAnnotatedDeployment(deployment, snapshot) };
}
