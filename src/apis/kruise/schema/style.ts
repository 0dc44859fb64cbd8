import { DEPLOYMENT } from "../../../core/kinds.ts";
import { sameKind } from "../../../core/objects.ts";
import type { Style } from "../../../workloads/target.ts";
import type { CanaryStrategy, Rollout } from "./rollout.ts";

/** Only a Deployment or a CollaSet can have a canary copy. Any other kind that asks for one is released in batches. */
export function styleOf({ spec }: Rollout): Style {
  if (spec.strategy.blueGreen) return "blueGreen";
  const wantsCopy = spec.strategy.canary?.enableExtraWorkloadForCanary;
  return wantsCopy && (sameKind(spec.workloadRef, DEPLOYMENT) || spec.workloadRef.kind === "CollaSet")
    ? "canary"
    : "partition";
}

/** The `blueGreen` or `canary` block. The first has a subset of the second's fields. */
export function strategyOf({ spec }: Rollout): CanaryStrategy {
  return spec.strategy.blueGreen ?? spec.strategy.canary ?? {};
}
