import type { ObjectMeta, OwnerReference } from "kubernetes-types/meta/v1.d.ts";

export type { OwnerReference };

export interface Kind {
  apiVersion: string;
  kind: string;
}

export interface ObjectRef extends Kind {
  /** Absent for cluster-scoped objects. */
  namespace?: string;
  name: string;
  /** The member cluster that a write goes to. Reads choose theirs with `inCluster`. */
  cluster?: string;
}

export interface Metadata extends ObjectMeta {
  name: string;
}

/** An object as it is on the wire: plain JSON, with whatever fields the cluster knows. */
export interface KubeObject<Spec = unknown, Status = unknown> extends Kind {
  metadata: Metadata;
  spec?: Spec;
  status?: Status;
}

export function refOf({ apiVersion, kind, metadata }: KubeObject): ObjectRef {
  return { apiVersion, kind, namespace: metadata.namespace, name: metadata.name };
}

/** For messages. */
export function nameOf({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.name}`;
}

/** The API group, which is empty for the core group. */
export function groupOf({ apiVersion }: Pick<Kind, "apiVersion">): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

/** A kind is the same whatever version it is named in. */
export function sameKind(a: Kind, b: Kind): boolean {
  return a.kind === b.kind && (a.apiVersion === b.apiVersion || groupOf(a) === groupOf(b));
}

export function isDeleting(object: KubeObject): boolean {
  return object.metadata.deletionTimestamp !== undefined;
}

/** Sorts by age. Timestamps have whole seconds, so the name decides a tie. */
export function oldestFirst(a: KubeObject, b: KubeObject): number {
  const order = ({ metadata }: KubeObject): string => `${metadata.creationTimestamp} ${metadata.name}`;
  return Number(order(a) > order(b)) - Number(order(a) < order(b));
}

export function controllerOf(object: KubeObject): OwnerReference | undefined {
  return object.metadata.ownerReferences?.find((owner) => owner.controller);
}

export function isControlledBy(object: KubeObject, owner: KubeObject): boolean {
  return owner.metadata.uid !== undefined && controllerOf(object)?.uid === owner.metadata.uid;
}

export function ownerReference({ apiVersion, kind, metadata }: KubeObject): OwnerReference {
  return { apiVersion, kind, name: metadata.name, uid: metadata.uid ?? "" };
}

export function controllerReference(owner: KubeObject): OwnerReference {
  return { ...ownerReference(owner), controller: true, blockOwnerDeletion: true };
}

/** Sets the given labels or annotations on a draft. `undefined` removes a key. */
export function mark(
  draft: { metadata?: ObjectMeta },
  field: "labels" | "annotations",
  values: Record<string, string | undefined>,
): void {
  for (const [key, value] of Object.entries(values)) {
    if (value === undefined) delete draft.metadata?.[field]?.[key];
    else ((draft.metadata ??= {})[field] ??= {})[key] = value;
  }
}

/** Whether the API server takes these annotations: it allows 256 KiB for all keys and values of an object. */
export function annotationsFit(annotations: Record<string, string | undefined>): boolean {
  return Buffer.byteLength(Object.entries(annotations).flat().join("")) <= 256 * 1024;
}

export function setFinalizer(draft: KubeObject, finalizer: string, present: boolean): void {
  const finalizers = draft.metadata.finalizers ?? [];
  if (finalizers.includes(finalizer) === present) return;
  draft.metadata.finalizers = present
    ? [...finalizers, finalizer]
    : finalizers.filter((other) => other !== finalizer);
}

/** Resource versions of one kind are decimal numbers that only grow, and may be too large for a double. */
export function isOlder(version: string, than: string): boolean {
  return version.length === than.length ? version < than : version.length < than.length;
}
