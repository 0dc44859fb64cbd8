// Manifests as a cluster would hold them.

import { holderIn } from "../../apis/holders.ts";
import { OWNER_KINDS, registered } from "../../apis/registry.ts";
import { CRD, NAMESPACE, ROLLOUT, WORKLOAD_PROFILE } from "../../core/kinds.ts";
import { type KubeObject, type ObjectRef, refOf, sameKind } from "../../core/objects.ts";
import { Objects } from "../../rehearsal/cluster/memory-cluster.ts";
import { layoutOf, workloadKinds } from "../../workloads/profiles/known.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import { profileSpec } from "../../workloads/profiles/schema.ts";
import { type Manifest, placeText } from "../manifests/manifest.ts";
import { type LintFinding, findingAt } from "./finding.ts";
import { checkSchema, definitionOf } from "./schema.ts";

/** The label that the API server gives every namespace. */
export const NAMESPACE_NAME = "kubernetes.io/metadata.name";

export interface LintedCluster {
  /** The valid objects, with their namespace and defaults, in the version that is stored. */
  objects: Objects;
  /** The manifest of any object, also of one that is not valid. */
  manifestOf: (ref: ObjectRef) => Manifest | undefined;
  findings: LintFinding[];
}

/** Helm leaves the namespace out of some objects, so if the others agree on one, that is the default. */
export function clusterOf(manifests: Manifest[], given: string | undefined): LintedCluster {
  const named = new Set(manifests.flatMap(({ object }) => object.metadata.namespace || []));
  const fallback = given ?? (named.size === 1 ? [...named].join() : "default");
  const workloads = new Set(manifests.map(({ object }) => workloadKey(object)));
  const [objects, places] = [new Objects(), new Objects()];
  const byPlace = new Map<KubeObject | undefined, Manifest>();
  const findings: LintFinding[] = [];

  // A profile says how to check the objects of its kind.
  const isProfile = ({ object }: Manifest): number => Number(sameKind(object, WORKLOAD_PROFILE));
  const ordered = manifests
    .filter(({ object }) => object.metadata.name)
    .toSorted((a, b) => isProfile(b) - isProfile(a));
  for (const manifest of ordered) {
    const { kind, metadata } = manifest.object;
    const global =
      [CRD, NAMESPACE].some((each) => sameKind(each, manifest.object)) ||
      definitionOf(manifest.object)?.spec.scope === "Cluster";
    const namespace = global ? undefined : metadata.namespace || fallback;
    // An export from a cluster has owner references and a resource version, which mean nothing here.
    const { name, labels, annotations } = metadata;
    const placed = {
      ...manifest.object,
      metadata: { name, namespace, ...(labels && { labels }), ...(annotations && { annotations }) },
    };
    const earlier = byPlace.get(places.get(refOf(placed)));
    if (earlier) {
      const message = `is also defined at ${placeText(earlier.locate())}, and only the last counts; remove one`;
      findings.push(findingAt(manifest, { severity: "warning", rule: "duplicate", path: [], message }));
    }
    places.put({ object: placed, gone: false });
    byPlace.set(placed, manifest);

    const hasPods = workloads.has(JSON.stringify([kind, name])) || isWorkload(placed, objects);
    const { object, remarks = [] } = checkSchema(placed, hasPods ? layoutOf(placed, objects) : undefined);
    findings.push(...remarks.map((remark) => findingAt(manifest, remark)));
    objects.put({ object: object ? stored(object) : placed, gone: !object });
  }
  completeNamespaces(objects);
  return { objects, manifestOf: (ref) => byPlace.get(places.get(ref)), findings };
}

export function isWorkload(object: KubeObject, objects: Objects): boolean {
  return workloadKinds(objects).some((kind) => sameKind(kind, object));
}

/** The objects that releases would be made for. Under a policy, that is the workload. */
export function ownersIn(objects: Objects): KubeObject[] {
  const ownsItself = (each: KubeObject): boolean =>
    isWorkload(each, objects) && holderIn(objects, each) === each;
  return [
    ...OWNER_KINDS.flatMap(({ apiVersion, kind }) => objects.list({ apiVersion, kind })),
    ...objects.all().filter(ownsItself),
  ];
}

/** In a cluster, every object's namespace exists, and has its name as a label. Selectors go by that. */
function completeNamespaces(objects: Objects): void {
  for (const name of new Set(objects.all().flatMap(({ metadata }) => metadata.namespace ?? []))) {
    const labels = { ...objects.get({ ...NAMESPACE, name })?.metadata.labels, [NAMESPACE_NAME]: name };
    objects.put({ object: { ...NAMESPACE, metadata: { name, labels } }, gone: false });
  }
}

function stored(object: KubeObject): KubeObject {
  if (!sameKind(object, WORKLOAD_PROFILE)) return registered(object)?.toStored?.(object) ?? object;
  // No controller is here to check a profile. Lint does, and plan stops at its errors.
  const status = { observedGeneration: 1, conditions: [{ type: "Ready", status: "True" }] };
  return {
    ...object,
    metadata: { ...object.metadata, generation: 1 },
    spec: profileSpec.parse(object.spec),
    status,
  };
}

function workloadKey(object: KubeObject): string | undefined {
  if (!sameKind(object, ROLLOUT)) return undefined;
  const ref =
    readField<ObjectRef>(object, "spec.workloadRef") ??
    readField<ObjectRef>(object, "spec.objectRef.workloadRef");
  return JSON.stringify([ref?.kind, ref?.name]);
}
