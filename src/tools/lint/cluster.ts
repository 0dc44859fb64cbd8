// Manifests as a cluster would hold them.

import { registered } from "../../apis/registry.ts";
import { CRD, ROLLOUT, WORKLOAD_PROFILE } from "../../core/kinds.ts";
import { type KubeObject, type ObjectRef, refOf, sameKind } from "../../core/objects.ts";
import { Objects } from "../../rehearsal/cluster/memory-cluster.ts";
import { layoutOf, workloadKinds } from "../../workloads/profiles/known.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import { profileSpec } from "../../workloads/profiles/schema.ts";
import { type Manifest, placeText } from "../manifests/manifest.ts";
import { type LintFinding, findingAt } from "./finding.ts";
import { checkSchema, definitionOf } from "./schema.ts";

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
    const global = sameKind(manifest.object, CRD) || definitionOf(manifest.object)?.spec.scope === "Cluster";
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

    const isWorkload =
      workloads.has(JSON.stringify([kind, name])) ||
      workloadKinds(objects).some((each) => sameKind(each, placed));
    const { object, remarks = [] } = checkSchema(placed, isWorkload ? layoutOf(placed, objects) : undefined);
    findings.push(...remarks.map((remark) => findingAt(manifest, remark)));
    objects.put({ object: object ? stored(object) : placed, gone: !object });
  }
  return { objects, manifestOf: (ref) => byPlace.get(places.get(ref)), findings };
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
