// Kubernetes' controllers adopt what has no owner and matches their selector, as after a restore or an orphaning deletion.

import { controllerOf, controllerReference, isDeleting, refOf } from "../../../src/core/objects.ts";
import { matchesSelector } from "../../../src/core/snapshot.ts";
import { KUBERNETES } from "../../../src/rehearsal/cluster/pods.ts";
import type { World } from "../world.ts";

const ADOPTED = ["Pod", "ReplicaSet", "ControllerRevision"];

function adopts(owner, orphan): boolean {
  if (!owner.spec?.template || owner.metadata.namespace !== orphan.metadata.namespace || isDeleting(owner))
    return false;
  const kinds = { Deployment: ["ReplicaSet"], ReplicaSet: ["Pod"] }[owner.kind] ?? [
    "Pod",
    "ControllerRevision",
  ];
  const { name } = orphan.metadata;
  const isMember = name.slice(0, name.lastIndexOf("-")) === owner.metadata.name;
  if (owner.kind === "StatefulSet" && orphan.kind === "Pod" && !isMember) return false;
  return kinds.includes(orphan.kind) && matchesSelector(orphan.metadata.labels, owner.spec.selector);
}

/** A controller adopts before it counts, so this is called along with the write that makes an owner or an orphan. */
export function adoptOrphans({ cluster }: World): void {
  const objects = cluster.all();
  for (const orphan of objects.filter((each) => ADOPTED.includes(each.kind))) {
    const owner =
      !controllerOf(orphan) && !isDeleting(orphan) && objects.find((each) => adopts(each, orphan));
    if (!owner) continue;
    cluster.update(
      refOf(orphan),
      ({ metadata }) => (metadata.ownerReferences ??= []).push(controllerReference(owner)),
      KUBERNETES,
    );
  }
}
