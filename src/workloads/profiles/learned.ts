// Profiles that depend on the cluster: those that an operator has added, and the meaning of a CollaSet's partition.

import type { CustomResourceDefinition, JsonSchema } from "../../core/crd.ts";
import { CRD, WORKLOAD_PROFILE } from "../../core/kinds.ts";
import { groupOf, type Kind, type ObjectRef, sameKind } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Target } from "../target.ts";
import { COLLA_SET, isBuiltIn } from "./built-in.ts";
import type { FieldPath, KindProfile } from "./profile.ts";
import type { WorkloadProfile } from "./schema.ts";

/** Annotation on the CollaSet CRD: `oldPods` or `newPods`. It outranks the description of the field. */
export const PARTITION_COUNTS = "sluice.dev/partition-counts";

export const COLLA_SET_CRD: ObjectRef = { ...CRD, name: `${COLLA_SET.resource}.${groupOf(COLLA_SET)}` };

/** What the CRD says of the partition is all that tells Kuperator v0.4.0 from v0.5.0. */
const PHRASES = { oldPods: "old revisions", newPods: "should be updated" } as const;

/** Undefined where the source code knows all that there is to know. */
export function learnedProfile(kind: Kind, snapshot: Snapshot): KindProfile | undefined {
  if (sameKind(kind, COLLA_SET)) return collaSetProfile(snapshot.get(COLLA_SET_CRD));
  return isBuiltIn(kind) ? undefined : taughtProfile(kind, snapshot.list(WORKLOAD_PROFILE));
}

/** The WorkloadProfile of a kind, once its status says that it can be relied on. */
export function taughtProfile(kind: Kind, all: WorkloadProfile[]): KindProfile | undefined {
  const named = all.filter(({ spec }) => sameKind(spec, kind));
  const ready = named.find((candidate) => whyUnready(candidate) === undefined);
  if (ready) return profileOf(ready);
  const [unready] = named;
  if (!unready) return undefined;
  throw new Problem(`WorkloadProfile ${unready.metadata.name} is not ready: ${whyUnready(unready)}`);
}

export function profileOf({ metadata: { name }, spec }: WorkloadProfile): KindProfile {
  return { ...spec, resource: name.split(".")[0] ?? "", workloadType: spec.kind.toLowerCase() };
}

function whyUnready({ metadata, status }: WorkloadProfile): string | undefined {
  const ready = status?.conditions?.find(({ type }) => type === "Ready");
  if (!ready || status?.observedGeneration !== metadata.generation) return "it has yet to be checked";
  return ready.status === "True" ? undefined : ready.message;
}

/** A wrong guess would turn "hold" into "update every pod", so none is made. */
export function collaSetProfile(crd: CustomResourceDefinition | undefined): KindProfile {
  const field = crd && schemaAt(crd, COLLA_SET, COLLA_SET.partition.path);
  const description = field?.description?.replace(/\s+/g, " ") ?? "";
  const described = Object.entries(PHRASES).filter(([, phrase]) => description.includes(phrase));
  const counts =
    crd?.metadata.annotations?.[PARTITION_COUNTS] ?? (described.length === 1 && described[0]?.[0]);
  if (counts === "oldPods") return COLLA_SET;
  if (counts === "newPods") return { ...COLLA_SET, partition: { ...COLLA_SET.partition, counts, hold: 0 } };
  throw new Problem(
    `The CRD ${COLLA_SET_CRD.name} does not say what a CollaSet's partition counts: annotate it with ${PARTITION_COUNTS}=oldPods for Kuperator v0.5.0 or later, or with ${PARTITION_COUNTS}=newPods for an earlier one`,
  );
}

/** Undefined when the API server would drop the field. Where it keeps unknown fields, the schema is empty. */
export function schemaAt(crd: CustomResourceDefinition, kind: Kind, path: FieldPath): JsonSchema | undefined {
  const version = crd.spec.versions.find(({ name }) => kind.apiVersion === `${crd.spec.group}/${name}`);
  let node = version?.schema.openAPIV3Schema;
  for (const name of path.split(".")) {
    const child = node?.properties?.[name] ?? node?.additionalProperties;
    if (typeof child !== "object" && node?.["x-kubernetes-preserve-unknown-fields"]) return {};
    node = typeof child === "object" ? child : undefined;
  }
  return node;
}

/** A release keeps the profile that it began with, and stops if its partition has come to mean something else. */
export function requireSameMeaning(target: Target, snapshot: Snapshot): void {
  const before = target.profile?.partition;
  const now = before && learnedProfile(target, snapshot)?.partition;
  if (!before || (now?.path === before.path && now.counts === before.counts)) return;
  throw new Problem(
    `The partition of a ${target.kind} no longer counts ${before.counts} in ${before.path}, as it did when this release began: undo that change, or set the partition by hand and delete the Release`,
  );
}
