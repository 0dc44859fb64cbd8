import { POD } from "../../../src/core/kinds.ts";
import { isDeleting, refOf } from "../../../src/core/objects.ts";
import { BROKEN, versionOf, type World } from "../world.ts";

const CRASH_LOOP_MS = 2000;

/** Broken pods go on to report a crash loop, where otherwise they would only stay unready. */
export function runCrashLoops(world: World): void {
  world.listen(({ object, manager }) => {
    if (object.kind !== POD.kind || manager !== "kubelet" || object.status.containerStatuses) return;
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
  });
}
