// Several controllers can split a cluster between them, by namespace and by class.

import type { KubeObject } from "./objects.ts";
import type { LabelSelector } from "./snapshot.ts";

/** Label on an owner, such as a Rollout, and on its workloads. It says which controller serves them. */
export const CLASS = "sluice.dev/class";

/** One controller, and what it serves. `{}` is the main controller, serving every object that has no class. */
export interface Shard {
  /** Absent for the main controller. Only that one installs what all controllers need, such as the CRDs. */
  name?: string;
  class?: string;
  /** If absent, it serves every namespace that is not excluded. */
  namespaces?: string[];
  excluded?: string[];
}

type Requirement = NonNullable<LabelSelector["matchExpressions"]>[number];

export function classOf({ metadata }: KubeObject): string | undefined {
  return metadata.labels?.[CLASS];
}

export function classRequirement(shard: Shard): Requirement {
  return shard.class === undefined
    ? { key: CLASS, operator: "DoesNotExist" }
    : { key: CLASS, operator: "In", values: [shard.class] };
}

function coversNamespace({ namespaces, excluded }: Shard, namespace: string): boolean {
  return namespaces?.includes(namespace) ?? !excluded?.includes(namespace);
}

export function isInShard(object: KubeObject, shard: Shard): boolean {
  return classOf(object) === shard.class && coversNamespace(shard, object.metadata.namespace ?? "");
}

export function overlap(a: Shard, b: Shard): boolean {
  const named = a.namespaces ?? b.namespaces;
  const meet = named?.some((namespace) => coversNamespace(a, namespace) && coversNamespace(b, namespace));
  return a.class === b.class && (meet ?? true);
}

/** The name of a cluster-wide object that each controller has one of. */
export function ownName(base: string, { name }: Shard): string {
  return name === undefined ? base : `${base}.${name}`;
}

export function controllerTitle({ name }: Shard): string {
  return name === undefined ? "the main controller" : `shard ${name}`;
}

export function classTitle(name: string | undefined): string {
  return name === undefined ? "no class" : `class ${name}`;
}

export function shardTitle(shard: Shard): string {
  const { namespaces, excluded = [] } = shard;
  const but = excluded.length > 0 ? ` but ${excluded.join(", ")}` : "";
  const where = namespaces ? `namespace ${namespaces.join(", ")}` : `every namespace${but}`;
  return `objects of ${classTitle(shard.class)} in ${where}`;
}
