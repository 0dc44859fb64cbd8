import { POD, RELEASE } from "../../../src/core/kinds.ts";
import { isDeleting, refOf } from "../../../src/core/objects.ts";
import { BROKEN, versionOf, type World } from "../world.ts";

const CRASH_LOOP_MS = 2000;

/**
 * Broken pods go on to report a crash loop, where otherwise they would only stay unready. A real one never stops
 * crashing. So that the cluster comes to rest, these crash again only when a release of their version begins.
 */
export function runCrashLoops(world: World): void {
  world.listen(({ old, object, manager }) => {
    if (object.kind === POD.kind && manager === "kubelet" && !object.status.containerStatuses)
      crashSoon(world, object);
    if (object.kind !== RELEASE.kind || old) return;
    if (!object.spec.targets.some(({ images }) => images?.[0] === BROKEN)) return;
    for (const pod of world.cluster.list<any>(POD)) if (pod.status?.containerStatuses) crashSoon(world, pod);
  });
}

function crashSoon(world: World, object): void {
  world.after(CRASH_LOOP_MS, () => {
    const pod = world.cluster.get(refOf(object));
    if (!pod || isDeleting(pod) || versionOf(pod) !== BROKEN) return;
    const container = {
      name: "web",
      restartCount: 3,
      state: { waiting: { reason: "CrashLoopBackOff" } },
      lastState: { terminated: { exitCode: 1, finishedAt: new Date(world.now).toISOString() } },
    };
    world.cluster.update<any>(
      refOf(pod),
      ({ status }) => (status.containerStatuses = [container]),
      "kubelet",
    );
  });
}
