// A superseded release hands nothing back. If its successor leaves one of its instances out, that keeps our marks.

import type { KubeObject } from "../../../core/objects.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { disown, edit, type Write } from "../../../core/writes.ts";
import { isUnderRelease } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { markUnapproved, unapprovedOf } from "../../../workloads/holding/note.ts";
import { type Last, notedLast } from "./last.ts";
import type { Handover } from "./schema.ts";

/** For `releases` that have all ended. A note on the present target is that of a lost release, and stays. */
export function removeTraces(
  releases: Release[],
  handover: Handover | undefined,
  snapshot: Snapshot,
): Write[] {
  const namespace = (handover ?? releases[0])?.metadata.namespace;
  const noted = handover && notedLast(handover);
  const targets = [...releases.map(({ spec }) => spec.targets[0]), ...(noted ? [noted.target] : [])];
  const instances = new Set(targets.flatMap((target) => instancesOf(target, namespace, snapshot)));
  return [...instances].flatMap((workload) => {
    const note = workload.metadata.name === handover?.spec.targetRef.name ? [] : settleNote(workload);
    const writes = note.length > 0 ? note : disown(workload);
    return writes.length > 0 && isUnderRelease(workload, snapshot) ? [] : writes;
  });
}

function instancesOf(
  target: Last["target"],
  namespace: string | undefined,
  snapshot: Snapshot,
): KubeObject[] {
  return (target.transfer ? [target, ...target.transfer.givers] : []).flatMap(
    ({ apiVersion, kind, name }) => snapshot.get({ apiVersion, kind, namespace, name }) ?? [],
  );
}

/** Only a rejection is worth keeping. */
function settleNote(workload: KubeObject): Write[] {
  const noted = unapprovedOf(workload);
  if (!noted?.transfer) return [];
  const kept = noted.rejection === undefined ? undefined : { ...noted, left: true as const };
  return noted.left ? [] : edit(workload, (draft) => markUnapproved(draft, kept));
}
