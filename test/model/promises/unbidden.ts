// A DaemonSet gives its template to every node that has no pod, and nothing can hold that back.

import { POD } from "../../../src/core/kinds.ts";
import { isDeleting } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import { styleOf } from "../styles.ts";
import { BACKUP } from "../upheavals.ts";
import { isHeld } from "../user.ts";
import { versionOf } from "../world.ts";
import { isScaledAway, type Scene } from "./watch.ts";

/** The uids of the pods on nodes that are new, or were emptied by the user or for another version. */
export function unbiddenPods(scene: Scene): Set<string> {
  const { world, scenario, user } = scene;
  const { kind, pods } = styleOf(scenario);
  const unbidden = new Set<string>();
  if (pods !== "nodes") return unbidden;
  /** By node, the template that its last pod was removed for. */
  const emptiedFor = new Map<string, string>();
  /** When the template last changed in mid-release. An eviction may then be on its way for the one before. */
  let changedAt = Number.NEGATIVE_INFINITY;

  world.listen(({ old, object, manager }: any) => {
    if (object.kind === kind.kind && isHeld(old) && versionOf(old) !== versionOf(object))
      changedAt = world.now;
    if (object.kind !== POD.kind) return;
    const { nodeName } = object.spec;
    if (!old) {
      if (emptiedFor.get(nodeName) !== versionOf(object)) unbidden.add(object.metadata.uid);
      emptiedFor.delete(nodeName);
    } else if (isDeleting(object) && !isDeleting(old)) {
      const late = manager === FIELD_MANAGER && world.isNews(changedAt);
      const wasUnbidden = manager === BACKUP && unbidden.has(object.metadata.uid);
      if (manager !== "user" && !wasUnbidden && !late && !isScaledAway(scene, object))
        emptiedFor.set(nodeName, versionOf(user.manifests.workload));
    } else if (versionOf(old) !== versionOf(object)) unbidden.delete(object.metadata.uid);
  });
  return unbidden;
}
