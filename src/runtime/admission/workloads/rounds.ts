// An update is judged as the other webhooks leave it, though most of them sort after ours. The API server makes a
// second round, of the webhooks that it called in the first, if one of them changed the object. So we pass in the
// first, and only leave a mark, which is such a change. In the second we take the mark off, and hold.

import { type KubeObject, mark } from "../../../core/objects.ts";
import type { Update } from "../../../workloads/holding/rule.ts";
import { annotation } from "../cel.ts";

/** Its value is the version that is being replaced, so one that was copied from any stored object does not count. */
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
