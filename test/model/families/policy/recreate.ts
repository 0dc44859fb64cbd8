// Two versions of a Deployment that says `Recreate` never run together. A pod runs until it is gone.

import { POD } from "../../../../src/core/kinds.ts";
import { isNewPod, isOwn } from "../../pods.ts";
import { Violation } from "../../promises/violation.ts";
import type { Workload } from "../../promises/workload.ts";
import { isHeld } from "../../styles.ts";
import { versionOf } from "../../world.ts";
import type { User } from "./user.ts";

export function watchRecreate(workload: Workload, user: User): void {
  const { world } = workload;
  /** A release that was under way when the user asked for `Recreate` has two versions already, and so has its backup. */
  let isInForce = user.recreates;
  world.listen((change) => {
    const isIdle = (): boolean => Boolean(workload.live) && !workload.release && !isHeld(workload.live);
    isInForce = user.recreates && (isInForce || isIdle());
    if (!isInForce || !isNewPod(change)) return;
    const version = versionOf(change.object);
    // Kubernetes does not wait for the pods of a Deployment that was deleted either.
    const other = world.cluster.list<any>(POD).find((pod) => versionOf(pod) !== version && isOwn(world, pod));
    if (other)
      throw new Violation(
        "Exposure",
        `a pod of ${version} starts while one of ${versionOf(other)} still runs`,
      );
  });
}
