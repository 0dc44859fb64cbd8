// Two versions of a Deployment that says `Recreate` never run together. A pod runs until it is gone.

import { POD } from "../../../../src/core/kinds.ts";
import { isNewPod, isOwn } from "../../pods.ts";
import { Violation } from "../../promises/violation.ts";
import type { Workload } from "../../promises/workload.ts";
import { versionOf } from "../../world.ts";
import type { User } from "./user.ts";

export function watchRecreate({ world }: Workload, user: User): void {
  world.listen((change) => {
    if (!user.recreates || !isNewPod(change)) return;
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
