// Objects in member clusters. Everywhere, a `cluster` that is absent means the hub.

import { groupOf, type Kind } from "./objects.ts";
import { Problem } from "./problem.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Write } from "./writes.ts";

/** The members that a namespace may use, reachable or not, by name. */
export function membersFor(snapshot: Snapshot, namespace: string): string[] {
  return snapshot.members?.names(namespace) ?? [];
}

/**
 * One cluster, for code that knows of no other. Our own kinds exist only in the hub, and are read there.
 * A read throws a `Problem` that names the member if it is unknown, unreachable or closed to the namespace.
 */
export function inCluster(snapshot: Snapshot, cluster: string | undefined): Snapshot {
  if (cluster === undefined) return snapshot;
  const homeOf = (kind: Kind): Snapshot => {
    if (groupOf(kind) === "sluice.dev") return snapshot;
    if (!snapshot.members)
      throw new Problem(`cluster ${cluster} is a member, which only the controller reads`);
    return snapshot.members.open(cluster);
  };
  return { get: (ref) => homeOf(ref).get(ref), list: (query) => homeOf(query).list(query) };
}

/** Addresses writes that were decided on `inCluster` to that cluster. */
export function toCluster(writes: Write[], cluster: string | undefined): Write[] {
  if (cluster === undefined) return writes;
  return writes.map((write) => ({ ...write, ref: { ...write.ref, cluster } }));
}

/** What a plan calls a workload. */
export function targetId(name: string, cluster: string | undefined): string {
  return cluster === undefined ? name : `${cluster}/${name}`;
}
