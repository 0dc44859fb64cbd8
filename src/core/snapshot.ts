import type { LabelSelector } from "kubernetes-types/meta/v1.d.ts";
import type { Kind, KubeObject, ObjectRef } from "./objects.ts";

export type { LabelSelector };

export interface Query extends Kind {
  /** Absent for every namespace. */
  namespace?: string;
  selector?: LabelSelector;
  /** See `listWhere`. A snapshot may ignore it. */
  concerns?: (object: KubeObject) => boolean;
}

/**
 * The cluster as a decision sees it.
 * Reads are synchronous. They may be stale, but are never older than our own last write. Whatever a decision reads is
 * watched, and a change makes the decision run again.
 * A kind that the cluster does not serve has no objects. A read that the API server refuses throws a `Problem`.
 * The returned objects are the cache's own: change only a copy.
 */
export interface Snapshot {
  get<T extends KubeObject>(ref: ObjectRef): T | undefined;
  list<T extends KubeObject>(query: Query): T[];
  /** The member clusters. Only the controller's snapshots have them. Use this through `clusters.ts`. */
  members?: { names(namespace: string): string[]; open(cluster: string): Snapshot };
}

/**
 * For a test that no label selector can express. A change to any other object does not run the decision again, so 100
 * releases in one namespace do not wake each other. `concerns` must read nothing but the object.
 */
export function listWhere<T extends KubeObject>(
  snapshot: Snapshot,
  query: Query,
  concerns: (object: T) => boolean,
): T[] {
  return snapshot.list<T>({ ...query, concerns: concerns as Query["concerns"] }).filter(concerns);
}

export function matchesSelector(
  labels: Record<string, string> | undefined,
  selector: LabelSelector,
): boolean {
  const { matchLabels, matchExpressions } = selector;
  for (const key in matchLabels) if (labels?.[key] !== matchLabels[key]) return false;
  return (matchExpressions ?? []).every(({ key, operator, values = [] }) => {
    const value = labels?.[key];
    const listed = value !== undefined && values.includes(value);
    if (operator === "In") return listed;
    if (operator === "NotIn") return !listed;
    return (operator === "Exists") === (value !== undefined);
  });
}
