// Objects in member clusters. The hub is the cluster that the controller runs in, and an absent `cluster` always
// means it.

import { groupOf, type Kind } from "./objects.ts";
import { Problem } from "./problem.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Write } from "./writes.ts";

/** The names of the member clusters that a namespace may use, whether or not they can be reached. */
export function membersFor(snapshot: Snapshot, namespace: string): string[] {
  return snapshot.members?.names(namespace) ?? [];
}

/**
 * A snapshot of one cluster, for code that knows nothing of members. Our own kinds exist only in the hub, and are
 * read there.
 * A read throws a `Problem` if the member is unknown, unreachable or closed to the namespace.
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

/** Sends writes to the cluster whose `inCluster` snapshot they were decided on. */
export function toCluster(writes: Write[], cluster: string | undefined): Write[] {
  if (cluster === undefined) return writes;
  return writes.map((write) => ({ ...write, ref: { ...write.ref, cluster } }));
}

/** A target's id in a plan: `web` in the hub, and `east/web` in the member `east`. */
export function targetId(name: string, cluster: string | undefined): string {
  return cluster === undefined ? name : `${cluster}/${name}`;
}
