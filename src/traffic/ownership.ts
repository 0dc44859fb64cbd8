import { MADE_FOR } from "../core/keys.ts";
import { RELEASE, SERVICE } from "../core/kinds.ts";
import { derivedName } from "../core/names.ts";
import { type KubeObject, type OwnerReference, sameKind } from "../core/objects.ts";
import { LAST_APPLIED } from "../workloads/holding/stated.ts";
import type { RouteContext } from "./router.ts";

/** The part of a Release that names its owner. */
type OwnedRelease = KubeObject & { spec: { owner: OwnerReference } };

/** What is needed to find and own the objects that a release creates. */
export type OwnerContext = Pick<RouteContext, "snapshot" | "namespace" | "owners">;

/**
 * True for an object made for this release, by us or by Kruise Rollouts before us.
 * An object taken over from the previous release counts too. Once the Rollout is gone, that earlier Release is its
 * only owner.
 */
export function isOurs({ metadata }: KubeObject, context: OwnerContext): boolean {
  const { owners } = context;
  const isOwner = ({ uid }: OwnerReference): boolean => owners.some((owner) => owner.uid === uid);
  const isEarlierRelease = (reference: OwnerReference): boolean => {
    const release = releaseAt(reference, context);
    return release !== undefined && isOwner(release.spec.owner);
  };
  const { ownerReferences = [] } = metadata;
  if (ownerReferences.length === 0)
    return metadata.annotations?.[MADE_FOR] !== undefined && owners.length > 0;
  return ownerReferences.some(isOwner) || ownerReferences.some(isEarlierRelease);
}

/**
 * Makes this Release the owner of an object whose own Release was lost. Otherwise the garbage collector could delete
 * it while in use.
 */
export function reown({ metadata }: KubeObject, context: OwnerContext): void {
  const isKept = (reference: OwnerReference): boolean =>
    sameKind(reference, RELEASE) &&
    (context.owners.some(({ uid }) => uid === reference.uid) || releaseAt(reference, context) !== undefined);
  const hasRelease = context.owners.some((owner) => sameKind(owner, RELEASE) && owner.uid);
  if (hasRelease && !metadata.ownerReferences?.some(isKept)) metadata.ownerReferences = context.owners;
}

function releaseAt(
  reference: OwnerReference,
  { snapshot, namespace }: OwnerContext,
): OwnedRelease | undefined {
  if (!sameKind(reference, RELEASE)) return undefined;
  const release = snapshot.get<OwnedRelease>({ ...RELEASE, namespace, name: reference.name });
  return release?.metadata.uid === reference.uid ? release : undefined;
}

/** The annotation by which `isOurs` recognises an object after a restored backup has dropped its owner references. */
export function madeFor({ owners: [owner] }: OwnerContext): Record<string, string> {
  return owner ? { [MADE_FOR]: owner.name } : {};
}

/**
 * Whether the canary Service is ours. If so, a route that leads to it was split for this release, even if the route's
 * record is lost.
 */
export function ownsCanaryService(context: RouteContext): boolean {
  const { snapshot, namespace, stableService, canaryService } = context;
  if (canaryService === stableService) return false;
  const service = snapshot.get({ ...SERVICE, namespace, name: canaryService });
  return service !== undefined && isOurs(service, context);
}

/** The annotation in which a route keeps what is needed to undo one Service's split. */
export function splitKey(service: string): string {
  return `sluice.dev/${derivedName(service, "split")}`;
}

/**
 * Labels and annotations that would make a tool such as Helm or Argo CD treat our copy as its own, and prune it or
 * write to it.
 */
const TOOL_MARKS = [
  LAST_APPLIED,
  "applyset.kubernetes.io/",
  "app.kubernetes.io/instance",
  "app.kubernetes.io/managed-by",
  "meta.helm.sh/",
  "helm.sh/",
  "argocd.argoproj.io/",
  "kustomize.toolkit.fluxcd.io/",
  "helm.toolkit.fluxcd.io/",
  "kapp.k14s.io/",
  "field.cattle.io/",
  "cert-manager.io/",
  "kubernetes.io/tls-acme",
];

export function withoutToolMarks(marks: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(marks).filter(([key]) => !TOOL_MARKS.some((claim) => key.startsWith(claim))),
  );
}
