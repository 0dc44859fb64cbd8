// No step ends without its check, and a release whose guard has cause to stop it is stopped.

import { isDeepStrictEqual } from "node:util";
import { RELEASE } from "../../../src/api/kinds.ts";
import { livePods } from "../../../src/preview/cluster/pods.ts";
import type { Endpoint } from "../guard.ts";
import { openRelease } from "../user.ts";
import { BROKEN, versionOf } from "../world.ts";
import { type Scene, Violation } from "./watch.ts";

/** Returns the check to make whenever all is at rest. */
export function watchGuard({ world, scenario, user }: Scene, endpoint: Endpoint): () => void {
  const [by, onFailure] = scenario.guard;
  let enteredAt = world.now;

  world.listen(({ old, object }: any) => {
    if (object.kind !== RELEASE.kind || old?.status.progress.outcome) return;
    const { step, outcome } = object.status.progress;
    const from = old?.status.progress.step ?? 1;
    const advanced = outcome === "Promoted" || step > from;
    // An edit of the steps may put the release at any of them.
    const edited = old && !isDeepStrictEqual(old.spec.plan.steps, object.spec.plan.steps);
    const { answer, at } = endpoint.last ?? {};
    if (by === "check" && advanced && !edited && !(answer === "good" && at >= enteredAt))
      throw new Violation("Exposure", `step ${from} ended without passing its check`);
    if (!old || step !== from) enteredAt = world.now;
  });

  function cause({ reachedAt }): string | undefined {
    if (by === "check" && reachedAt !== undefined && endpoint.answer === "bad") return "a check that fails";
    const failing =
      versionOf(user.manifests.workload) === BROKEN && livePods(world).map(versionOf).includes(BROKEN);
    return failing ? "pods that fail" : undefined;
  }

  return () => {
    const release = openRelease(world);
    if (!release || release.status.progress.outcome || release.spec.plan.paused) return;
    const { progress, guarding } = release.status;
    const reason = cause(progress);
    if (reason && (onFailure === "Abort" || !guarding.failure))
      throw new Violation("Exposure", `the guard has not stopped a release with ${reason}`);
  };
}
