// A workload with a partition beside its canary copy: behind the full hold until the release ends.

import { nameOf } from "../../../core/objects.ts";
import type { TargetGoal } from "../../../engine/goals.ts";
import { type Convergence, type Driver, sideBySide, wrapDriver } from "../../driver.ts";
import type { PartitionProfile } from "../../profiles/profile.ts";
import { partitionDriver } from "../partition/driver.ts";

export function stableBehindPartition(profile: PartitionProfile): Driver {
  return wrapDriver(partitionDriver(profile), (observed, workload) => {
    const { replicas, stable, updated } = observed.state;
    const converge = (goal: TargetGoal): Convergence => {
      const { writes, pending } = observed.converge(withoutNewPods(goal));
      const rolling =
        goal.action === "resume" && goal.complete && (stable.pods > 0 || updated.ready < replicas);
      const reason = `waiting for ${nameOf(workload)} to roll out, ${updated.ready} of ${replicas} ready`;
      return { writes, pending: pending ?? (rolling ? reason : undefined) };
    };
    return { ...observed, state: { ...observed.state, ...sideBySide(replicas, stable) }, converge };
  });
}

/** The step's pods are in the copy, so any new one in the workload itself goes. */
function withoutNewPods(goal: TargetGoal): TargetGoal {
  if (goal.action !== "release") return goal;
  const most = goal.most === undefined ? undefined : 0;
  return { ...goal, amount: 0, pods: 0, most, keep: { ...goal.keep, updated: false } };
}
