import type { ContainerStatus, PodSpec } from "kubernetes-types/core/v1.d.ts";
import type { ManagedFieldsEntry } from "kubernetes-types/meta/v1.d.ts";
import { PROBLEM, UNAPPROVED } from "../../../core/keys.ts";
import { ENDPOINT_SLICE, type EndpointSlice, type Pod, POD } from "../../../core/kinds.ts";
import { type KubeObject, sameKind } from "../../../core/objects.ts";
import { pick } from "../../../core/values.ts";
import { FIELD_MANAGER } from "../../../core/writes.ts";

/** A copy of an object with only the fields that decisions read. This is what caches hold. */
export function trim(object: KubeObject): KubeObject {
  const { managedFields } = object.metadata;
  const metadata = {
    ...object.metadata,
    ...(managedFields && { managedFields: managedFields.map(trimEntry) }),
  };
  if (sameKind(object, POD)) return trimPod({ ...(object as Pod), metadata });
  if (sameKind(object, ENDPOINT_SLICE)) return trimSlice({ ...object, metadata });
  return { ...object, metadata };
}

const MARK_PREFIXES = ["rollouts.kruise.io/", "batchrelease.rollouts.kruise.io/", UNAPPROVED, PROBLEM];

/** Enough to tell whether an object concerns us, for watching every object of a kind. */
export function trimToMarks({ apiVersion, kind, metadata }: KubeObject): KubeObject {
  const marks = Object.entries(metadata.annotations ?? {}).filter(([key]) =>
    MARK_PREFIXES.some((prefix) => key.startsWith(prefix)),
  );
  const kept = pick(metadata, ["name", "namespace", "uid", "resourceVersion", "generation", "labels"]);
  return {
    apiVersion,
    kind,
    metadata: { ...kept, ...(marks.length > 0 && { annotations: Object.fromEntries(marks) }) },
  };
}

/** Every entry keeps its place, since `disown` removes ours by its index. */
function trimEntry(entry: ManagedFieldsEntry): ManagedFieldsEntry {
  return entry.manager === FIELD_MANAGER ? entry : pick(entry, ["manager"]);
}

function trimPod({ apiVersion, kind, metadata, spec, status = {} }: Pod): KubeObject {
  const nodeAffinity = spec?.affinity?.nodeAffinity;
  const { containerStatuses, initContainerStatuses } = status;
  return {
    apiVersion,
    kind,
    metadata,
    spec: {
      ...pick<Partial<PodSpec>, "nodeName">(spec ?? {}, ["nodeName"]),
      ...(nodeAffinity && { affinity: { nodeAffinity } }),
    },
    status: {
      ...pick(status, ["phase", "reason", "message", "podIP", "conditions"]),
      ...(containerStatuses && { containerStatuses: containerStatuses.map(trimContainer) }),
      ...(initContainerStatuses && { initContainerStatuses: initContainerStatuses.map(trimContainer) }),
    },
  };
}

function trimContainer(status: ContainerStatus): Partial<ContainerStatus> {
  return pick(status, ["name", "ready", "restartCount", "state", "lastState"]);
}

function trimSlice({ apiVersion, kind, metadata, endpoints }: EndpointSlice): KubeObject {
  // A slice without endpoints has `null` here.
  const kept = (endpoints ?? []).map((endpoint) => pick(endpoint, ["conditions", "targetRef"]));
  const slice = { apiVersion, kind, metadata, endpoints: kept };
  return slice;
}
