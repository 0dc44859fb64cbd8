// A controller's decisions see only the objects of its shard, and what they create belongs to that shard.

import type { Reconciler } from "../../apis/kind.ts";
import { KINDS } from "../../apis/registry.ts";
import { WORKLOAD_PROFILE } from "../../core/kinds.ts";
import { type Kind, type KubeObject, nameOf, type ObjectRef, sameKind } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { CLASS, classOf, classRequirement, classTitle, type Shard } from "../../core/shard.ts";
import type { Query, Snapshot } from "../../core/snapshot.ts";
import type { Write } from "../../core/writes.ts";
import { isBuiltIn } from "../../workloads/profiles/built-in.ts";
import type { WorkloadProfile } from "../../workloads/profiles/schema.ts";
import type { SharedKind } from "../kube/cache/cache.ts";

/** The kinds that carry the class label, besides workloads. */
const CLASSED = KINDS.filter(({ watch }) => watch === "class");

const isClassed = (kind: Kind): boolean => CLASSED.some((each) => sameKind(each, kind));

/** The watches that hold a shard's part of a namespaced kind. The API server does the filtering. */
export function partsOf(shared: SharedKind, shard: Shard): SharedKind[] {
  const part = {
    labels: isClassed(shared.kind) || isBuiltIn(shared.kind) ? [classRequirement(shard)] : [],
    fieldSelector: shard.excluded?.map((namespace) => `metadata.namespace!=${namespace}`).join(","),
  };
  return (shard.namespaces ?? [undefined]).map((namespace) => ({ ...shared, namespace, part }));
}

/** Reading a workload of another class is a `Problem`, which shows in the status of the object that names it. */
export function withinShard<Key extends object>({
  reconcile,
  ignoresOtherClasses,
}: Reconciler<Key>): Reconciler<Key>["reconcile"] {
  return (key, environment) => {
    const { snapshot, settings } = environment;
    const { shard = {} } = settings;
    const isWorkload = (kind: Kind): boolean =>
      isBuiltIn(kind) ||
      snapshot.list<WorkloadProfile>(WORKLOAD_PROFILE).some(({ spec }) => sameKind(spec, kind));
    const isOwn = (object: KubeObject): boolean => classOf(object) === shard.class;

    const view = (whole: Snapshot, { members } = whole): Snapshot => ({
      members: members && { names: (each) => members.names(each), open: (each) => view(members.open(each)) },
      get<T extends KubeObject>(ref: ObjectRef) {
        const object = whole.get<T>(ref);
        if (!object || isOwn(object) || !isWorkload(object)) return object;
        if (ignoresOtherClasses) return undefined;
        throw ofAnotherClass(object, shard);
      },
      list<T extends KubeObject>(query: Query) {
        const split = !query.namespace && isClassed(query) ? shard.namespaces : undefined;
        const all =
          split?.flatMap((namespace) => whole.list<T>({ ...query, namespace })) ?? whole.list<T>(query);
        return all.every(isOwn) || !isWorkload(query) ? all : all.filter(isOwn);
      },
    });

    const actions = reconcile(key, { ...environment, snapshot: view(snapshot) });
    const { record, writes } = actions;
    const stamped = (write: Write): Write =>
      shard.class !== undefined && write.verb === "create" && (isClassed(write.ref) || isWorkload(write.ref))
        ? { ...write, object: withClass(write.object, shard.class) }
        : write;
    const selector = { matchExpressions: [classRequirement(shard)] };
    const narrowed = ({ assumes, ...write }: Write): Write =>
      assumes ? { ...write, assumes: { ...assumes, query: { selector, ...assumes.query } } } : write;
    return {
      ...actions,
      record: record?.map(stamped).map(narrowed),
      writes: writes?.map(stamped).map(narrowed),
    };
  };
}

function withClass(object: KubeObject, name: string): KubeObject {
  return {
    ...object,
    metadata: { ...object.metadata, labels: { ...object.metadata.labels, [CLASS]: name } },
  };
}

function ofAnotherClass(workload: KubeObject, shard: Shard): Problem {
  const fix = shard.class === undefined ? `remove its label ${CLASS}` : `label it ${CLASS}=${shard.class}`;
  return new Problem(
    `${nameOf(workload)} has ${classTitle(classOf(workload))}, and this object has ${classTitle(shard.class)}, so its updates are neither held nor released: ${fix}`,
  );
}
