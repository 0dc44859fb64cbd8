// What a workload that was deleted has left for the next one of its name to adopt.

import type { Pod, PodTemplate } from "../../core/kinds.ts";
import { controllerOf, isControlledBy, isDeleting, type KubeObject } from "../../core/objects.ts";
import { readRevision, templateIn } from "../owned-pods/history.ts";
import type { Profile } from "../profiles/profile.ts";
import { isLive } from "./readiness.ts";

export interface Remains {
  orphans: Pod[];
  /** Its ControllerRevisions. */
  revisions: KubeObject[];
}

export const NO_REMAINS: Remains = { orphans: [], revisions: [] };

/** From all that the new workload selects. Pods whose ReplicaSet still has an owner stay with it, or go with it. */
export function remainsAmong(pods: Pod[], replicaSets: KubeObject[], revisions: KubeObject[]): Remains {
  const free = replicaSets.filter(isFree);
  return {
    orphans: pods.filter(
      (pod) => isLive(pod) && (!controllerOf(pod) || free.some((set) => isControlledBy(pod, set))),
    ),
    revisions: revisions.filter(isFree),
  };
}

/** The templates that the pods run, as far as their history is left. The one with the most pods comes first. */
export function templatesOf({ orphans, revisions }: Remains, profile: Profile): PodTemplate[] {
  const history = revisions.flatMap((revision) => readRevision(revision, profile) ?? []);
  const labels = orphans.flatMap(({ metadata }) => metadata.labels?.[profile.revisionLabel] ?? []);
  const podsOf = (label: string): number => labels.filter((each) => each === label).length;
  return [...new Set(labels)]
    .toSorted((a, b) => podsOf(b) - podsOf(a))
    .flatMap((label) => templateIn(history, label) ?? []);
}

function isFree(object: KubeObject): boolean {
  return !controllerOf(object) && !isDeleting(object);
}
