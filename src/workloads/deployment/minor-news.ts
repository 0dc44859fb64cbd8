// Half of what a watch reports during a release seldom lets a move follow. It still gets a pass, but need not get its own.

import {
  type Deployment,
  DEPLOYMENT,
  type Pod,
  POD,
  REPLICA_SET,
  type ReplicaSet,
} from "../../core/kinds.ts";
import { controllerOf, isDeleting, type KubeObject, sameKind } from "../../core/objects.ts";
import { sameJson } from "../../core/values.ts";
import { isLive, isReady, mayServe, podProblem } from "../pods/readiness.ts";
import { leavesSetsAlone } from "./strategy.ts";

/** `previous` is undefined for a new object. */
export function isMinorNews(object: KubeObject, previous: KubeObject | undefined): boolean {
  if (sameKind(object, POD)) return isOnItsWay(object as Pod, previous as Pod | undefined);
  if (previous && sameKind(object, REPLICA_SET))
    return isFilling(object as ReplicaSet, previous as ReplicaSet);
  if (!previous || !sameKind(object, DEPLOYMENT)) return false;
  // In batches, the status only adds up those of the ReplicaSets. A change of an annotation raises the generation.
  return (
    object.spec !== undefined &&
    leavesSetsAlone(object as Deployment) &&
    object.metadata.generation === previous.metadata.generation &&
    hasSameStanding(object, previous)
  );
}

/** A ReplicaSet's pod that starts or stops as it should, and serves neither before nor after. */
function isOnItsWay(pod: Pod, previous = pod): boolean {
  const isQuiet = (each: Pod): boolean =>
    isLive(each) ? !isReady(each) && !podProblem([each]) : !mayServe(each);
  return (
    controllerOf(pod)?.kind === REPLICA_SET.kind &&
    isQuiet(pod) &&
    isQuiet(previous) &&
    pod.status?.phase !== "Failed" &&
    isLive(pod) === isLive(previous) &&
    hasSameStanding(pod, previous)
  );
}

/** It has made pods, and none of them is ready yet. */
function isFilling(set: ReplicaSet, previous: ReplicaSet): boolean {
  const outcomeOf = ({ status }: ReplicaSet): unknown[] => [
    status?.readyReplicas,
    status?.availableReplicas,
    status?.conditions,
  ];
  return (
    set.metadata.generation === previous.metadata.generation &&
    (set.status?.readyReplicas ?? 0) < (set.spec.replicas ?? 1) &&
    (set.status?.replicas ?? 0) >= (previous.status?.replicas ?? 0) &&
    sameJson(outcomeOf(set), outcomeOf(previous)) &&
    sameJson(set.metadata.annotations, previous.metadata.annotations) &&
    hasSameStanding(set, previous)
  );
}

function hasSameStanding(object: KubeObject, previous: KubeObject): boolean {
  return (
    isDeleting(object) === isDeleting(previous) &&
    sameJson(object.metadata.labels, previous.metadata.labels) &&
    sameJson(object.metadata.ownerReferences, previous.metadata.ownerReferences)
  );
}
