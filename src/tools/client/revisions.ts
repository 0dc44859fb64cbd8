// A workload's pods by revision, and by the part that they play in a release. Pure.

import { onlyResizes } from "../../apis/summary.ts";
import { DEPLOYMENT, type Pod, POD, REPLICA_SET } from "../../core/kinds.ts";
import {
  controllerOf,
  isDeleting,
  type KubeObject,
  type ObjectRef,
  ownerReference,
  sameKind,
} from "../../core/objects.ts";
import type { LabelSelector, Snapshot } from "../../core/snapshot.ts";
import { timestampOf } from "../../core/time.ts";
import type { Release } from "../../release/schema.ts";
import { runsInCopy } from "../../release/view.ts";
import type { Observed } from "../../workloads/driver.ts";
import { driverFor } from "../../workloads/drivers.ts";
import { instanceOf } from "../../workloads/drivers/handover/instance.ts";
import { findWorkload } from "../../workloads/lookup.ts";
import { isReady, mayServe, podProblem, readySince } from "../../workloads/pods/readiness.ts";
import { builtInProfile, profileFor } from "../../workloads/profiles/built-in.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { type Profile, readField } from "../../workloads/profiles/profile.ts";
import type { Target } from "../../workloads/target.ts";
import { CONTROLLER_REVISION_HASH, imagesOf, POD_TEMPLATE_HASH } from "../../workloads/template.ts";

export interface RevisionDetail {
  workload: string;
  revision: string;
  /** Absent outside a release. */
  role?: "new" | "stable" | "other";
  images: string[];
  pods: PodDetail[];
}

export interface PodDetail {
  name: string;
  ready: boolean;
  readySince?: string;
  status: string;
  restarts: number;
}

const ROLES = ["new", "stable", "other", undefined];

export function revisionsOf(
  snapshot: Snapshot,
  ref: ObjectRef,
  release: Release | undefined,
): RevisionDetail[] {
  const workload = findWorkload(snapshot, ref);
  if (!workload) return [];
  const { pods, revisionOf } = sortPods(snapshot, workload, release);
  const groups = new Map<string, Pick<RevisionDetail, "revision" | "role"> & { members: Pod[] }>();
  for (const pod of pods
    .filter(mayServe)
    .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name))) {
    const { revision, role } = revisionOf(pod);
    const group = groups.get(`${role} ${revision}`) ?? { revision, role, members: [] };
    groups.set(`${role} ${revision}`, group);
    group.members.push(pod);
  }
  return [...groups.values()]
    .map(({ members, ...named }) => ({
      workload: ref.name,
      ...named,
      images: imagesOf(members),
      pods: members.map(podDetail),
    }))
    .toSorted((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
}

interface SortedPods {
  pods: Pod[];
  revisionOf(this: void, pod: Pod): Pick<RevisionDetail, "revision" | "role">;
}

function sortPods(snapshot: Snapshot, workload: KubeObject, release: Release | undefined): SortedPods {
  const { uid } = workload.metadata;
  const target = release?.spec.targets.find((each) => each.uid === uid);
  const profile = target ? profileFor(target) : layoutOf(workload, snapshot);
  const hashOf = ({ metadata: { labels = {} } }: Pod): string =>
    labels[profile.revisionLabel.replace("{name}", workload.metadata.name)] ??
    labels[POD_TEMPLATE_HASH] ??
    labels[CONTROLLER_REVISION_HASH] ??
    "";
  const own = podsOf(workload, profile, snapshot, release?.spec.targets[0].transfer !== undefined);
  if (!release || !target) {
    const giver = release?.spec.targets[0].transfer?.givers.findIndex((each) => each.uid === uid) ?? -1;
    const role = giver < 0 ? undefined : giver === 0 ? "stable" : "other";
    return { pods: own, revisionOf: (pod) => ({ revision: hashOf(pod), role }) };
  }

  const { label, updatedPods } = observe(snapshot, workload, target, release);
  const inCopy = runsInCopy(release, target.id);
  const copies = inCopy
    ? observe(snapshot, workload, { ...target, mechanism: "copy" }, release).updatedPods
    : [];
  const fresh = new Set([...updatedPods, ...copies].map(hashOf));
  const scaling = onlyResizes(release) && !target.transfer?.givers.length;
  return {
    pods: [...new Map([...own, ...updatedPods, ...copies].map((pod) => [pod.metadata.name, pod])).values()],
    revisionOf(pod) {
      const hash = hashOf(pod);
      const value = pod.metadata.labels?.[label.key] ?? hash;
      if (scaling) return { revision: hash };
      if (fresh.has(hash) || value === label.updated) return { revision: target.revision, role: "new" };
      return { revision: hash, role: value === label.stable ? "stable" : "other" };
    },
  };
}

/** By its selector, which finds a canary copy's too. The instances of a Handover have one selector for all. */
function podsOf(workload: KubeObject, profile: Profile, snapshot: Snapshot, shared: boolean): Pod[] {
  const selector = readField<LabelSelector>(workload, profile.selector);
  if (!selector) return [];
  if (shared) return instanceOf(workload, profile, snapshot).livePods;
  const pods = snapshot.list<Pod>({ ...POD, namespace: workload.metadata.namespace, selector });
  // A Deployment and a StatefulSet of one name may have one selector too.
  if (sameKind(workload, DEPLOYMENT)) return pods.filter(controlledByKind(REPLICA_SET.kind));
  return builtInProfile(workload) && !profile.podOwner ? pods.filter(controlledByKind(workload.kind)) : pods;
}

function controlledByKind(kind: string): (pod: Pod) => boolean {
  return (pod) => (controllerOf(pod)?.kind ?? kind) === kind;
}

/** The release's own driver says which pods are which. */
function observe(snapshot: Snapshot, workload: KubeObject, target: Target, release: Release): Observed {
  const { owner, id: releaseId } = release.spec;
  const { namespace = "" } = release.metadata;
  const owners = [owner, ownerReference(release)];
  const context = { snapshot, namespace, target, releaseId, claimant: owner, owners };
  return driverFor(target, target.mechanism).observe(workload, context);
}

function podDetail(pod: Pod): PodDetail {
  const { name } = pod.metadata;
  const [ready, since] = [isReady(pod), readySince(pod)];
  const problem = podProblem([pod])?.replace(`pod ${name}: `, "");
  return {
    name,
    ready,
    readySince: since === undefined ? undefined : timestampOf(since),
    status: isDeleting(pod) ? "Terminating" : ready ? "Ready" : (problem ?? "Starting"),
    restarts: (pod.status?.containerStatuses ?? []).reduce((sum, { restartCount }) => sum + restartCount, 0),
  };
}
