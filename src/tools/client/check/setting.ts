// What guards are tried on: an owner's plan, and its workloads as they serve now. Pure.

import { holdsUpdates, isWorkloadOwner } from "../../../apis/holders.ts";
import {
  findOwner,
  latestRelease,
  listOwners,
  openRelease,
  type Owner,
  requireReadable,
} from "../../../apis/owners.ts";
import { lacksProvider } from "../../../apis/sluice/policy/guards.ts";
import { guardInForce } from "../../../apis/sluice/policy/lookup.ts";
import { type Subject, titleOf } from "../../../apis/subject.ts";
import { CLUSTER_ROLLOUT_GUARD, ROLLOUT_GUARD } from "../../../core/kinds.ts";
import { type KubeObject, nameOf, type ObjectRef, refOf } from "../../../core/objects.ts";
import { attempt, Problem, readable } from "../../../core/problem.ts";
import type { Query, Snapshot } from "../../../core/snapshot.ts";
import { millisecondsOf } from "../../../core/time.ts";
import type { Plan } from "../../../engine/plan.ts";
import type { SideNames } from "../../../guards/checks/context.ts";
import { covers } from "../../../guards/coverage/matching.ts";
import { isClusterGuard } from "../../../guards/coverage/privacy.ts";
import type { Guard } from "../../../guards/schema/guard.ts";
import { guardErrors } from "../../../guards/schema/validation.ts";
import type { AppliedGuard } from "../../../guards/state.ts";
import type { Tools } from "../../../release/environment.ts";
import { isReadable } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { findWorkload } from "../../../workloads/lookup.ts";
import { layoutOf } from "../../../workloads/profiles/known.ts";
import { readField } from "../../../workloads/profiles/profile.ts";
import type { Target } from "../../../workloads/target.ts";
import { outlookOf } from "../outlook.ts";
import { revisionsOf } from "../revisions.ts";
import { nextRelease, type Planned, plannedUnderPolicy } from "./next-release.ts";

export interface Setting {
  owner: Owner["ref"];
  guards: AppliedGuard[];
  /** Set if the user may not read ClusterRolloutGuards: those that the last release had. */
  hidden?: string[];
  plan: Plan;
  workloads: Serving[];
  /** Oldest first. */
  releases: Release[];
}

export interface Serving {
  target: Target;
  labels?: Record<string, string>;
  replicas: number;
  /** Or why there are none to be had. */
  stable: StablePods | Problem;
}

/** The ready ones. */
export interface StablePods extends SideNames {
  readySince: Record<string, number>;
}

/** An owner whose guards cannot be tried at all. */
export interface Unfit {
  owner: Owner["ref"];
  reason: string;
}

interface Wish {
  namespace: string;
  /** Default: each owner that a guard covers. */
  subject?: Subject;
  /** They count as applied, and only their guards are tried. */
  files?: Snapshot;
  tools: Tools;
}

export function settingsOf(
  cluster: Snapshot,
  { namespace, subject, files, tools }: Wish,
): (Setting | Unfit)[] {
  const snapshot = files ? overlaid(cluster, files) : cluster;
  const source = files ?? cluster;
  const clusterGuards = readable(() => source.list<Guard>(CLUSTER_ROLLOUT_GUARD));
  const guards = [...(clusterGuards ?? []), ...source.list<Guard>({ ...ROLLOUT_GUARD, namespace })];
  const owners = subject ? [findOwner(snapshot, subject)] : listOwners(snapshot, namespace).filter(isCurrent);
  const found = owners.flatMap((owner): Setting | Unfit | [] => {
    const setting = attempt(() => {
      requireReadable(owner);
      const covering = guards.filter((guard) => covers(guard, owner.ref, snapshot));
      const brought = broughtByPolicy(owner, snapshot, tools).filter(
        (guard) => !files || files.get(refOf(guard)),
      );
      const own = [...new Set([...brought, ...covering])].map((guard) => applied(guard, tools));
      const last = latestRelease(owner)?.status.guarding?.guards ?? [];
      const hidden = clusterGuards ? undefined : last.filter(isClusterGuard).map(({ id }) => id);
      if (own.length === 0 && !hidden?.length) return undefined;
      return { ...releaseOf(owner, { cluster, snapshot }, tools), guards: own, hidden };
    });
    return setting instanceof Problem ? { owner: owner.ref, reason: setting.message } : (setting ?? []);
  });
  if (found.length > 0) return found;
  const what = subject && owners[0] ? titleOf(owners[0].ref) : "anything";
  throw new Problem(
    `no guard ${files ? "in these files" : "that you may read"} covers ${what} in namespace ${namespace}` +
      (files ? "" : ": try one from a file with -f"),
  );
}

/** Every policy has a guard, but one with no checks leaves nothing to try. */
function broughtByPolicy({ ref, object }: Owner, snapshot: Snapshot, { settings }: Tools): Guard[] {
  if (!isWorkloadOwner(ref) || !object) return [];
  const { policy, requiredGuards } = outlookOf(object, snapshot);
  if (!policy) return [];
  if (settings.prometheusAddress === undefined && policy.spec.guard?.checks?.some(lacksProvider))
    throw new Problem(
      `${nameOf(policy)} asks the controller's Prometheus: give its address with --prometheus-address`,
    );
  return [guardInForce(policy, settings), ...requiredGuards].filter(({ spec }) => spec.checks?.length);
}

/** An owner that is gone, or whose one release is over, will release nothing more. */
function isCurrent(owner: Owner): boolean {
  const isOver = !holdsUpdates(owner.ref) && owner.releases.length > 0 && !openRelease(owner);
  return owner.object !== undefined && !isOver;
}

function applied({ kind, metadata, spec }: Guard, { settings }: Tools): AppliedGuard {
  const namespace = metadata.namespace ?? settings.namespace;
  return { id: `${kind}/${metadata.name}`, namespace, spec, problem: guardErrors(spec)[0] };
}

function releaseOf(
  owner: Owner,
  { cluster, snapshot }: Record<"cluster" | "snapshot", Snapshot>,
  tools: Tools,
): Omit<Setting, "guards" | "hidden"> {
  const { plan, targets, routing } = specOf(owner, snapshot, tools);
  const workloads = targets.map((target): Serving => {
    const workload = target.cluster === undefined ? findWorkload(snapshot, refTo(target, owner)) : undefined;
    const stable = attempt(() => ({ ...stablePodsOf(target, owner, cluster), service: routing?.service }));
    const replicas = target.transfer?.size ?? (workload && replicasOf(workload, snapshot));
    const labels = workload && (workload.metadata.labels ?? {});
    return { target, labels, replicas: Math.max(1, replicas ?? 1), stable };
  });
  return { owner: owner.ref, plan, workloads, releases: owner.releases.filter(isReadable) };
}

/** Outside a release, the revision with the most ready pods is the stable one. */
function stablePodsOf(target: Target, owner: Owner, cluster: Snapshot): StablePods {
  if (target.cluster !== undefined)
    throw new Problem(`only the controller reaches cluster ${target.cluster}`);
  const open = openRelease(owner);
  const [most] = [target, ...((open && target.transfer?.givers) ?? [])]
    .flatMap((each) => revisionsOf(cluster, refTo(each, owner), open))
    .filter(({ role = "stable" }) => role === "stable")
    .map(({ revision, pods }) => ({ revision, pods: pods.filter(({ ready }) => ready) }))
    .toSorted((a, b) => b.pods.length - a.pods.length);
  if (!most?.pods.length) throw new Problem(`${target.kind} ${target.name} has no ready stable pod`);
  const times = most.pods.map(
    ({ name, readySince }) => [name, readySince ? millisecondsOf(readySince) : 0] as const,
  );
  return {
    revision: most.revision,
    pods: times.map(([name]) => name),
    readySince: Object.fromEntries(times),
  };
}

function replicasOf(workload: KubeObject, snapshot: Snapshot): number | undefined {
  return readField<number>(workload, layoutOf(workload, snapshot).replicas);
}

/** That of the running release, or else of the next. */
function specOf(owner: Owner, snapshot: Snapshot, tools: Tools): Planned {
  const last = latestRelease(owner);
  if (last && (openRelease(owner) || !isCurrent(owner))) return last.spec;
  if (isWorkloadOwner(owner.ref) && owner.object) return plannedUnderPolicy(owner, owner.object, snapshot);
  return nextRelease(owner, snapshot, tools).spec;
}

function refTo({ apiVersion, kind, name }: ObjectRef, { ref: { namespace } }: Owner): ObjectRef {
  return { apiVersion, kind, namespace, name };
}

function overlaid(cluster: Snapshot, files: Snapshot): Snapshot {
  return {
    get: <T extends KubeObject>(ref: ObjectRef) => files.get<T>(ref) ?? cluster.get<T>(ref),
    list: <T extends KubeObject>(query: Query) => [
      ...cluster.list<T>(query).filter((object) => !files.get(refOf(object))),
      ...files.list<T>(query),
    ],
  };
}
