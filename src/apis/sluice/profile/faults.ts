// What is wrong with a WorkloadProfile, judged by the kind's CRD and by the objects that there are.

import type { CustomResourceDefinition } from "../../../core/crd.ts";
import { CRD } from "../../../core/kinds.ts";
import { groupOf, type KubeObject } from "../../../core/objects.ts";
import { attempt, Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { isBuiltIn } from "../../../workloads/profiles/built-in.ts";
import { schemaAt } from "../../../workloads/profiles/learned.ts";
import { type FieldPath, readField } from "../../../workloads/profiles/profile.ts";
import type { WorkloadProfile, WorkloadProfileSpec } from "../../../workloads/profiles/schema.ts";

export interface Fault {
  reason: "Invalid" | "NotServed" | "WrongPath" | "Forbidden" | "NotHeld";
  message: string;
}

/** The verbs that the controller lacks on a resource. Undefined until the API server has said. */
export type MissingVerbs = (group: string, resource: string) => string[] | undefined;

interface Use {
  /** The profile's own field. */
  field: string;
  path?: FieldPath;
  type?: string;
  /** Every object that its controller has seen has it. */
  always?: boolean;
}

/** `"pending"` until all is known. */
export function faultOf(
  profile: WorkloadProfile,
  snapshot: Snapshot,
  missingVerbs: MissingVerbs,
): Fault | "pending" | undefined {
  const { metadata, spec } = profile;
  const { apiVersion, kind } = spec;
  if (isBuiltIn(spec)) return { reason: "Invalid", message: `${kind} is built in, and takes no profile` };
  const crd = attempt(() => snapshot.get<CustomResourceDefinition>({ ...CRD, name: metadata.name }));
  if (crd instanceof Problem) return { reason: "Forbidden", message: crd.message };
  if (!crd || !serves(crd, spec)) {
    const message = `There is no CRD ${metadata.name} that serves ${kind} in ${apiVersion}, in namespaces: give the profile the name of the kind's CRD`;
    return { reason: "NotServed", message };
  }
  const misfits = [...contradictions(spec), ...usesOf(spec).flatMap((use) => misfit(use, crd, spec) ?? [])];
  if (misfits.length > 0) return { reason: "WrongPath", message: misfits.join("; ") };

  const missing = missingVerbs(groupOf(spec), crd.spec.names.plural);
  if (!missing) return "pending";
  if (missing.length > 0) {
    const message = `Sluice may not ${missing.join(", ")} ${metadata.name}: bind a ClusterRole with those verbs to its service account`;
    return { reason: "Forbidden", message };
  }
  const objects = attempt(() => snapshot.list({ apiVersion, kind }));
  if (objects instanceof Problem) return { reason: "Forbidden", message: objects.message };
  const absent = absentFrom(objects, spec);
  return absent.length > 0 ? { reason: "WrongPath", message: absent.join("; ") } : undefined;
}

function serves({ spec: crd }: CustomResourceDefinition, { apiVersion, kind }: WorkloadProfileSpec): boolean {
  const served = crd.versions.some(({ name, served }) => served && apiVersion === `${crd.group}/${name}`);
  return served && crd.names.kind === kind && crd.scope === "Namespaced";
}

function usesOf(spec: WorkloadProfileSpec): Use[] {
  const { status, revisions, pause, partition, strategy, availability } = spec;
  const steps: Use[] = [
    { field: "status.observedGeneration", path: status.observedGeneration, type: "integer", always: true },
    { field: "status.updated", path: status.updated, type: "integer" },
    { field: "revisions.latest", path: revisions?.latest, type: "string", always: true },
    { field: "revisions.current", path: revisions?.current, type: "string" },
    { field: "partition.path", path: partition?.path, type: typeOf(partition?.hold) },
    { field: "strategy.path", path: strategy?.path, type: "string" },
    { field: "maxUnavailable", path: spec.maxUnavailable },
  ];
  return [
    { field: "replicas", path: spec.replicas, type: "integer" },
    { field: "selector", path: spec.selector, type: "object", always: true },
    { field: "template", path: spec.template, type: "object", always: true },
    { field: "pause.path", path: pause?.path, type: typeOf(pause?.value) },
    { field: "status.updatedReady", path: status.updatedReady, type: "integer" },
    { field: "availability.minReadySeconds", path: availability?.minReadySeconds, type: "integer" },
    { field: "availability.pods", path: availability?.pods, type: "integer" },
    ...(partition ? steps : []),
  ];
}

function typeOf(value: unknown): string {
  return typeof value === "number" ? "integer" : typeof value;
}

/** What is wrong whatever the CRD says. */
export function* contradictions({ partition, revisions }: WorkloadProfileSpec): Generator<string> {
  if (!partition) return;
  if (!revisions) yield "spec.revisions: a kind with a partition has to name its revisions";
  const holdsNone = Number.parseInt(String(partition.hold), 10) === 0;
  if (holdsNone !== (partition.counts === "newPods"))
    yield `spec.partition.hold: ${partition.hold} does not hold a partition that counts ${partition.counts}`;
  if (partition.percentages && partition.counts !== "oldPods")
    yield "spec.partition.percentages: only a count of oldPods can be a percentage";
}

function misfit(
  { field, path, type }: Use,
  crd: CustomResourceDefinition,
  spec: WorkloadProfileSpec,
): string | undefined {
  if (path === undefined) return undefined;
  const schema = schemaAt(crd, spec, path);
  if (!schema) return `spec.${field}: a ${spec.kind} has no field ${path}`;
  const fits = !type || !schema.type || schema.type === type;
  return fits ? undefined : `spec.${field}: ${path} is of type ${String(schema.type)}, not ${type}`;
}

/** Where a CRD keeps unknown fields, only objects can tell. */
function absentFrom(objects: KubeObject[], spec: WorkloadProfileSpec): string[] {
  const seen = objects.filter(({ status }) => status);
  return usesOf(spec)
    .filter(({ always, path }) => always && path && seen.length > 0)
    .filter(({ path }) => seen.every((object) => readField(object, path) === undefined))
    .map(({ field, path }) => `spec.${field}: no ${spec.kind} has ${path}`);
}
