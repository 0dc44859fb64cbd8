// The marks that say that a workload is held, and which release controls it.

import { z } from "zod";
import { readJson } from "../../core/json.ts";
import { DETACH, PAUSED_BY_USER, POLICY } from "../../core/keys.ts";
import { CONTROL_INFO, IN_PROGRESSING, STABLE_REVISION, WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { controllerOf, type KubeObject, mark, nameOf, type OwnerReference } from "../../core/objects.ts";
import { unsign } from "../../core/signature.ts";
import { disown, type Write } from "../../core/writes.ts";
import type { Convergence } from "../driver.ts";
import { profileFor } from "../profiles/built-in.ts";
import {
  BY_POLICY,
  forgetUnapproved,
  isLentByPolicy,
  isInFlight,
  markHeldFrom,
  unapprovedOf,
} from "./note.ts";

const claimSchema = z.object({ name: z.string(), uid: z.string() });

/** Whether admission has stopped an update of the workload, which now waits for a release. */
export function isHeld({ metadata: { annotations = {} } }: KubeObject): boolean {
  return IN_PROGRESSING in annotations && !(DETACH in annotations);
}

/** Whether we keep the workload from rolling. A BatchRelease and a run that has let go do so without `in-progressing`. */
export function isStopped(workload: KubeObject): boolean {
  if (workload.metadata.annotations?.[IN_PROGRESSING] !== undefined) return true;
  const unapproved = unapprovedOf(workload);
  return unapproved !== undefined && !unapproved.transfer && !(unapproved.restored && unapproved.left);
}

/** An empty name says that the update waits for nobody. */
export function markHeld(draft: KubeObject, rolloutName = ""): void {
  mark(draft, "annotations", { [IN_PROGRESSING]: JSON.stringify({ rolloutName }) });
  if (hasPolicy(draft)) labelWorkloadType(draft, BY_POLICY);
}

export function isHeldForNobody({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[IN_PROGRESSING]?.startsWith('{"rolloutName":""') === true;
}

export function claim(draft: KubeObject, claimant: OwnerReference): void {
  mark(draft, "annotations", { [CONTROL_INFO]: JSON.stringify(claimant) });
}

/** Whom the workload belongs to, by `control-info` or else as its controller. Unreadable text claims nothing. */
export function claimantOf(workload: KubeObject): Pick<OwnerReference, "name" | "uid"> | undefined {
  return readJson(workload.metadata.annotations?.[CONTROL_INFO], claimSchema) ?? controllerOf(workload);
}

export function isClaimed(workload: KubeObject): boolean {
  const { annotations = {} } = workload.metadata;
  return IN_PROGRESSING in annotations || CONTROL_INFO in annotations || isInFlight(workload);
}

/** The workload goes on waiting for a release. */
export function dropClaimant(draft: KubeObject): void {
  mark(draft, "annotations", { [CONTROL_INFO]: undefined });
}

/** The workload waits for no release, and still remembers what was not approved. */
export function unmark(draft: KubeObject): void {
  mark(draft, "annotations", { [CONTROL_INFO]: undefined, [IN_PROGRESSING]: undefined });
  markHeldFrom(draft, undefined);
}

export function unclaim(draft: KubeObject): void {
  unmark(draft);
  mark(draft, "annotations", { [PAUSED_BY_USER]: undefined });
  forgetUnapproved(draft);
  unsign(draft);
  if (draft.metadata.labels?.[WORKLOAD_TYPE] !== undefined && !isLentByPolicy(draft)) return;
  // This label stays only for Kruise's clients, whose workloads have a type.
  mark(draft, "labels", { [STABLE_REVISION]: undefined });
  // With neither label, nothing would watch the workload after a crash. The sweeper then takes the last one off.
  if (hasPolicy(draft) && !unapprovedOf(draft)) mark(draft, "labels", { [WORKLOAD_TYPE]: undefined });
}

export function converging(writes: Write[], pending: string): Convergence {
  return { writes, pending: writes.length > 0 ? pending : undefined };
}

/** The two writes that hand a workload back: `restore`, and then giving up the fields that it wrote. */
export function handBack(workload: KubeObject, restore: Write[]): Convergence {
  return converging(restore.length > 0 ? restore : disown(workload), `handing ${nameOf(workload)} back`);
}

/** The user has told Sluice to leave it alone. */
export function isDetached({ metadata: { annotations = {} } }: KubeObject): boolean {
  return DETACH in annotations;
}

/** Admission sees only workloads with this label, or with a policy's. A value that it has already stays. */
export function labelWorkloadType(draft: KubeObject, type = profileFor(draft).workloadType): void {
  mark(draft, "labels", { [WORKLOAD_TYPE]: draft.metadata.labels?.[WORKLOAD_TYPE] ?? type });
}

export function hasPolicy({ metadata }: KubeObject): boolean {
  return metadata.labels?.[POLICY] !== undefined;
}
