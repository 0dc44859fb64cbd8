// The passes that look after a workload which no owner's pass does.

import { type Actions, type Key, keyOf } from "../core/actions.ts";
import { type Deployment, DEPLOYMENT } from "../core/kinds.ts";
import { refOf, sameKind } from "../core/objects.ts";
import { isSelected } from "../release/enforcement.ts";
import type { Environment } from "../release/environment.ts";
import { isMinorNews } from "../workloads/deployment/minor-news.ts";
import { hasPolicy, isHeld } from "../workloads/holding/claim.ts";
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
export function workForWorkload(change: ObjectChange): WorkItem[] {
  const { object, old } = change;
  const { uid, resourceVersion } = object.metadata;
  const isAnnotated = sameKind(object, DEPLOYMENT) && mayBeAnnotated(object.metadata);
  const concernsPolicy = hasPolicy(object) || problemOn(object) || mayBeSelected(change);
  return [
    ...(isAnnotated ? [workItem(ANNOTATED, keyOf(object))] : []),
    ...(concernsPolicy && !isMinorNews(object, old) ? [workUnderPolicy(refOf(object))] : []),
    ...(needsSweep(object, old)
      ? [workItem(SWEEPER, { ...refOf(object), news: { uid, resourceVersion } })]
      : []),
  ];
}

/** A selected workload shows nothing of its policy. Its pass starts when it is held, or when its Releases may be due to go. */
function mayBeSelected({ object, old, gone }: ObjectChange): boolean {
  if (gone) return sameKind(object, DEPLOYMENT);
  return isHeld(object) && !(old && isHeld(old) && old.metadata.generation === object.metadata.generation);
}

function reconcileAnnotated(key: Key, { snapshot }: Environment): Actions {
  const deployment = snapshot.get<Deployment>({ ...DEPLOYMENT, ...key });
  if (!deployment || !mayBeAnnotated(deployment.metadata)) return { done: true };
  if (isSelected(deployment, snapshot)) return {};
  return { writes: reconcileAnnotatedDeployment(deployment, snapshot) };
}
