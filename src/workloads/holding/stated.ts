// Which fields of an update its user really asked for, as opposed to values of ours that it only carries along.

import type { ManagedFieldsEntry } from "kubernetes-types/meta/v1.d.ts";
import { parseJson } from "../../core/json.ts";
import { IN_PROGRESSING } from "../../core/kruise-keys.ts";
import type { KubeObject } from "../../core/objects.ts";
import type { Update } from "./rule.ts";
import { type FieldPath, readField } from "../profiles/profile.ts";

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** Kubernetes keeps this on every Deployment, so an update without it was not based on the live object. */
const DEPLOYMENT_REVISION = "deployment.kubernetes.io/revision";

/**
 * Whether the user's own manifest gave the field at `path` its value in this update. That matters when the
 * value equals one that we set for the release, since nothing else tells the user's wish from our leftover.
 */
export function isStated(old: KubeObject, updated: KubeObject, path: string[]): boolean {
  const states = (field: string[]): boolean =>
    appliedByClient(old, updated, field) || appliedByServer(old, updated, field);
  // A manifest exported from the live object only repeats our values.
  if (states(["metadata", "annotations", IN_PROGRESSING])) return false;
  return isReplacement(old, updated) || states(path);
}

function isReplacement(old: KubeObject, updated: KubeObject): boolean {
  return [IN_PROGRESSING, DEPLOYMENT_REVISION].every(
    (key) =>
      old.metadata.annotations?.[key] !== undefined && updated.metadata.annotations?.[key] === undefined,
  );
}

function appliedByClient(old: KubeObject, updated: KubeObject, path: string[]): boolean {
  const manifest = updated.metadata.annotations?.[LAST_APPLIED];
  if (manifest === undefined || manifest === old.metadata.annotations?.[LAST_APPLIED]) return false;
  return contains(parseJson(manifest), path);
}

function appliedByServer(old: KubeObject, updated: KubeObject, path: string[]): boolean {
  const isApplied = ({ metadata }: KubeObject): boolean =>
    (metadata.managedFields ?? []).some((entry) => entry.operation === "Apply" && owns(entry, path));
  return isApplied(updated) && !isApplied(old);
}

export function owns({ fieldsV1 }: ManagedFieldsEntry, path: string[]): boolean {
  return contains(
    fieldsV1,
    path.map((name) => `f:${name}`),
  );
}

function contains(value: unknown, [name, ...rest]: string[]): boolean {
  if (name === undefined) return value !== undefined;
  return typeof value === "object" && value !== null && contains(Reflect.get(value, name), rest);
}

/** Whether the user asks for the field's value in this update, by changing it or by stating it. */
export function isWished({ old, updated }: Update<KubeObject>, path: FieldPath): boolean {
  return readField(old, path) !== readField(updated, path) || isStated(old, updated, path.split("."));
}
