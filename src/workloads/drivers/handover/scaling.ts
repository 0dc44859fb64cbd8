// A Handover with no source only scales its target, in batches.

import { nameOf } from "../../../core/objects.ts";
import { NO_PODS } from "../../../engine/observation.ts";
import type { Convergence, Observed } from "../../driver.ts";
import { converging } from "../../holding/claim.ts";
import { newestFirst } from "../../pods/order.ts";
import type { Transfer } from "../../target.ts";
import { type Instance, letGo } from "./instance.ts";

/** To the engine, the pods under release are those that are added, or those that are taken away. */
export function observeScaling({ from, size }: Transfer, target: Instance): Observed {
  const { pods, ready, problem } = target;
  const growing = size >= from;
  const removed = Math.max(0, from - Math.max(target.size, pods));
  const added = { pods: Math.max(0, target.size - from), ready: Math.max(0, ready - from), problem };
  const updated = growing ? added : { pods: removed, ready: removed };
  const replicas = Math.abs(size - from);
  const scaleBy = (count: number): Convergence =>
    converging(
      target.resize(from + (growing ? count : -count), { start: true }),
      `scaling ${nameOf(target.workload)}`,
    );
  const newest = target.livePods.toSorted(newestFirst);
  return {
    state: {
      template: "released",
      replicas,
      stable: { pods: from, ready: Math.min(from, ready) },
      updated,
      strays: NO_PODS,
      replacesPods: false,
      sparesOne: false,
      stableNeeded: 0,
    },
    label: { key: target.revisionLabel, stable: "" },
    updatedPods: growing ? newest.slice(0, Math.max(0, newest.length - from)) : [],
    stablePods: newest.slice(Math.max(0, newest.length - from)),
    converge(goal) {
      if (goal.action === "release") return scaleBy(goal.pods);
      if (goal.action === "revert") return scaleBy(0);
      return goal.action === "resume" && goal.complete ? scaleBy(replicas) : letGo([target]);
    },
  };
}
