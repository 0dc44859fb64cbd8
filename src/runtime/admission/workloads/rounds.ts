// We must hold an update as the other mutating webhooks leave it, but most of them are called after ours.
// If a webhook changes the object, the API server calls the webhooks a second time. So in the first round we only add
// an annotation, which forces the second round. In the second round we remove it, and hold the update.

import { type KubeObject, mark } from "../../../core/objects.ts";
import type { Update } from "../../../workloads/holding/rule.ts";
import { annotation } from "../cel.ts";

/**
 * Its value is the resource version that the update replaces, so one that was copied from a stored object never
 * matches.
 */
const DEFERRED = "sluice.dev/deferred";

export const IS_DEFERRED = `object${annotation(DEFERRED)} == optional.of(oldObject.metadata.resourceVersion)`;

export const TWICE = { reinvocationPolicy: "IfNeeded" };

export function defer({ old, updated }: Update<KubeObject>): KubeObject {
  return withMark(updated, old.metadata.resourceVersion ?? "");
}

export function isDeferred({ old, updated }: Update<KubeObject>): boolean {
  return updated.metadata.annotations?.[DEFERRED] === (old.metadata.resourceVersion ?? "");
}

export function undeferred(workload: KubeObject): KubeObject {
  return workload.metadata.annotations?.[DEFERRED] === undefined ? workload : withMark(workload, undefined);
}

function withMark(workload: KubeObject, value: string | undefined): KubeObject {
  const object = { ...workload, metadata: structuredClone(workload.metadata) };
  mark(object, "annotations", { [DEFERRED]: value });
  return object;
}
