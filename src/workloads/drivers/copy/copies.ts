// Finding the canary copies of a workload, counting their pods, and removing them.

import { COPY_OF } from "../../../core/keys.ts";
import type { Pod } from "../../../core/kinds.ts";
import { labelValue } from "../../../core/names.ts";
import { isDeleting, type KubeObject, type ObjectRef, setFinalizer } from "../../../core/objects.ts";
import type { Query, Snapshot } from "../../../core/snapshot.ts";
import { assuming, edit, remove, type Write } from "../../../core/writes.ts";
import type { PodGroup } from "../../../engine/observation.ts";
import type { DriverContext } from "../../driver.ts";
import { replicasIn } from "../../owned-pods/pods.ts";
import { copyPodsQuery, evictOwnerless } from "../../pods/ownerless.ts";
import { isReady, mayServe, together } from "../../pods/readiness.ts";
import { readField, unpause, writeField } from "../../profiles/profile.ts";
import { type CopyKind, copyKindOf, type CopyPods } from "./kinds.ts";
import { copyPodLabels } from "./manifest.ts";

export interface Copy extends CopyPods {
  kind: CopyKind;
  workload: KubeObject;
  replicas: number;
}

/** The copies of one target, of whatever revision. */
export interface Copies {
  all: Copy[];
  /** Given where their pods have the label `COPY_OF`. Those can be found even after their copy is deleted. */
  labelled?: { query: Query; objects: Pod[] };
}

/** An object with a copy's name and without its label is somebody else's. Creating ours then fails, and says so. */
export function listCopies(workload: ObjectRef, snapshot: Snapshot): KubeObject[] {
  const { apiVersion, kind, namespace, name } = workload;
  const selector = { matchLabels: { [copyKindOf(workload).label]: labelValue(name) } };
  return snapshot.list({ apiVersion, kind, namespace, selector });
}

export function copiesOf({ snapshot, namespace, target }: DriverContext): Copies {
  const kind = copyKindOf(target);
  const all = listCopies({ ...target, namespace }, snapshot).map((workload) => ({
    ...kind.podsOf(workload, snapshot),
    kind,
    workload,
    replicas: replicasIn(kind.profile, workload),
  }));
  if (!(COPY_OF in copyPodLabels(target))) return { all };
  const query = copyPodsQuery({ namespace, name: target.name });
  return { all, labelled: { query, objects: snapshot.list<Pod>(query) } };
}

/** The pods of all copies but one. */
export function podsOfCopies({ all, labelled }: Copies, except?: Copy): PodGroup {
  const copies = all.filter((copy) => copy !== except);
  if (!labelled) return withDoubt(together(copies.map((copy) => copy.group)), !copies.every(isEmpty));
  const excepted = new Set(except?.pods.map(({ metadata }) => metadata.uid));
  const pods = labelled.objects.filter((pod) => mayServe(pod) && !excepted.has(pod.metadata.uid));
  const remains = copies.some(({ workload }) => deleteCopy(workload).length > 0);
  return withDoubt({ pods: pods.length, ready: pods.filter(isReady).length }, remains);
}

/** While a copy `remains`, it may have pods that the cache lacks. */
export function withDoubt(group: PodGroup, remains: boolean): PodGroup {
  return remains && group.pods === 0 ? { ...group, unconfirmed: "a canary copy is still there" } : group;
}

/** Its status may count pods that the cache lacks. */
export function isEmpty({ kind, workload, replicas, group }: Copy): boolean {
  return replicas === 0 && group.pods === 0 && !readField(workload, kind.profile.status.pods);
}

/** No dropped request: the Service may have no ready pod but the copy's. */
export function isLastToServe(copy: KubeObject, original: KubeObject, snapshot: Snapshot): boolean {
  const kind = copyKindOf(original);
  const serves = (workload: KubeObject): boolean => kind.podsOf(workload, snapshot).group.ready > 0;
  return replicasIn(kind.profile, original) > 0 && !isDeleting(original) && serves(copy) && !serves(original);
}

export function scaleCopy(
  { kind, workload }: Copy,
  replicas: number,
  { starts = false }: { starts?: boolean } = {},
): Write[] {
  return edit(workload, (draft) => {
    writeField(draft, kind.profile.replicas, replicas);
    if (starts) unpause(kind.profile, draft);
  });
}

/**
 * Takes a copy's pods away. If they can be found only through the copy, it has to stay until they have stopped
 * serving, so it is scaled to 0. Any other is deleted at once: a StatefulSet whose pods fail would never scale down.
 */
export function emptyCopy(copy: Copy, { labelled }: Copies): Write[] {
  if (!labelled) return scaleCopy(copy, 0);
  const mayLackPods = labelled.objects.filter(mayServe).length < Math.max(1, copy.group.pods);
  return mayLackPods ? assuming(labelled, deleteCopy(copy.workload)) : deleteCopy(copy.workload);
}

/** The next write that removes a copy, after its pods. */
export function retireCopy(copy: Copy, copies: Copies): Write[] {
  const isDone = !copies.labelled && (isEmpty(copy) || isDeleting(copy.workload));
  return isDone ? deleteCopy(copy.workload) : emptyCopy(copy, copies);
}

/** The next write that deletes a copy. One with a finalizer takes two. */
export function deleteCopy(copy: KubeObject): Write[] {
  if (!isDeleting(copy)) return [remove(copy)];
  const { finalizer } = copyKindOf(copy);
  return finalizer ? edit(copy, (draft) => setFinalizer(draft, finalizer, false)) : [];
}

/** Removes every copy with its pods. `planned` are the other writes of the pass. */
export function removeCopies(
  context: DriverContext,
  how: (copy: Copy, copies: Copies) => Write[] = retireCopy,
  planned: Write[] = [],
): Write[] {
  const { snapshot, namespace, target, goesBack } = context;
  const { apiVersion, kind, name } = target;
  const copies = copiesOf(context);
  const original = goesBack && snapshot.get({ apiVersion, kind, namespace, name });
  // The next template waits for this release to end. So a deleted copy that is the last to serve is left to the sweeper.
  const isLeft = ({ workload }: Copy): boolean =>
    Boolean(original && isDeleting(workload) && isLastToServe(workload, original, snapshot));
  return [
    ...copies.all.filter((copy) => !isLeft(copy)).flatMap((copy) => how(copy, copies)),
    ...evictOwnerless(copies.labelled?.objects ?? [], planned),
  ];
}
