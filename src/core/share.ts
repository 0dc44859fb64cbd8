// Several controllers can split a cluster between them, by namespace and by class.

import type { KubeObject } from "./objects.ts";
import type { LabelSelector } from "./snapshot.ts";

/** Label on a Rollout, or another object that asks for releases, and on its workloads: who serves them. */
export const CLASS = "sluice.dev/class";

/** What one controller serves. `{}` is every object that has no class. */
export interface Share {
  /** Absent for the main controller, which alone installs what all have in common. */
  shard?: string;
  class?: string;
  /** Absent for all that are not excluded. */
  namespaces?: string[];
  excluded?: string[];
}

type Requirement = NonNullable<LabelSelector["matchExpressions"]>[number];

export function classOf({ metadata }: KubeObject): string | undefined {
  return metadata.labels?.[CLASS];
}

export function classRequirement(share: Share): Requirement {
  return share.class === undefined
    ? { key: CLASS, operator: "DoesNotExist" }
    : { key: CLASS, operator: "In", values: [share.class] };
}

function coversNamespace({ namespaces, excluded }: Share, namespace: string): boolean {
  return namespaces?.includes(namespace) ?? !excluded?.includes(namespace);
}

export function isInShare(object: KubeObject, share: Share): boolean {
  return classOf(object) === share.class && coversNamespace(share, object.metadata.namespace ?? "");
}

export function overlap(a: Share, b: Share): boolean {
  const named = a.namespaces ?? b.namespaces;
  const meet = named?.some((namespace) => coversNamespace(a, namespace) && coversNamespace(b, namespace));
  return a.class === b.class && (meet ?? true);
}

/** The name of a cluster-wide object that each controller has one of. */
export function ownName(name: string, { shard }: Share): string {
  return shard === undefined ? name : `${name}.${shard}`;
}

export function controllerTitle({ shard }: Share): string {
  return shard === undefined ? "the main controller" : `shard ${shard}`;
}

export function classTitle(name: string | undefined): string {
  return name === undefined ? "no class" : `class ${name}`;
}

export function shareTitle(share: Share): string {
  const { namespaces, excluded = [] } = share;
  const but = excluded.length > 0 ? ` but ${excluded.join(", ")}` : "";
  const where = namespaces ? `namespace ${namespaces.join(", ")}` : `every namespace${but}`;
  return `objects of ${classTitle(share.class)} in ${where}`;
}
